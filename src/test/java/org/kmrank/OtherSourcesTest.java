package org.kmrank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java that Maven does not compile. */
class OtherSourcesTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^```java\n(.*?)^```");

    /** What the snippets take for granted. The imports pin the packages of the names that programs rely on. */
    private static final String PROGRAM = """
            import module java.base;
            import org.kmrank.api.*;
            import org.kmrank.bench.*;
            import org.kmrank.connect.*;
            import org.kmrank.data.*;
            import org.kmrank.io.*;
            import org.kmrank.rank.*;

            public class Snippets implements Callable<List<Integer>> {
                List<String> genes = List.of("a", "b", "c");
                double[] times = {0, 1, 2, 3, 4};
                double[][] values = {{1, 2, 3, 4, 6}, {2, 1, Double.NaN, 1, 3}, {5, 3, 4, 1, 2}};
                AtomicBoolean isCancelled = new AtomicBoolean();

                public List<Integer> call() throws Exception {
                    SNIPPETS
                    return Stream.of(read, joined, built).map(each -> each.genes().size()).toList();
                }
            }
            """;

    @TempDir
    private Path folder;

    private void compile(List<Path> sources) {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", folder.toString(), "-cp", System.getProperty("java.class.path")));
        sources.forEach(source -> arguments.add(source.toString()));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));

        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    }

    @Test
    void theBenchmarksCompile() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("bench"))) {
            compile(files.filter(file -> file.toString().endsWith(".java")).toList());
        }
    }

    @Test
    void theSnippetsOfTheLibrarysPageRunAsOneProgram() throws Exception {
        String snippets = JAVA_BLOCK
                .matcher(Files.readString(Path.of("docs/library.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining())
                .replace("Path.of(\"", "Path.of(\"examples/")
                // The benchmark would take its time.
                .replace("24_000", "60")
                .replace("5, 0.1, 1)", "1, 0, 1)");
        compile(List.of(Files.writeString(folder.resolve("Snippets.java"), PROGRAM.replace("SNIPPETS", snippets))));

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Callable<?> program =
                    (Callable<?>) loader.loadClass("Snippets").getConstructor().newInstance();

            assertThat(program.call()).isEqualTo(List.of(300, 800, 3));
        }
    }
}
