import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFile.ClassHierarchyResolverOption;
import java.lang.classfile.ClassFile.StackMapsOption;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites the classes of a jar in the format of Java 8, with the same code. Java 25's AOT cache leaves out those of Java
 * 5, which picocli's are, and every class that uses them. Loading these anew would add a tenth of a second to each run.
 */
public final class RaiseClassVersion {
    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        ClassTransform raise = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(
                        element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element));
        try (FileSystem entries = FileSystems.newFileSystem(jar);
                URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
                Stream<Path> files = Files.walk(entries.getPath("/"))) {
            ClassFile format = ClassFile.of(
                    StackMapsOption.GENERATE_STACK_MAPS,
                    ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader).cached()));
            for (Path file : files.filter(file -> file.toString().endsWith(".class")).toList()) {
                ClassModel model = format.parse(file);
                if (model.majorVersion() < ClassFile.JAVA_8_VERSION) {
                    Files.write(file, format.transformClass(model, raise));
                }
            }
        }
    }
}
