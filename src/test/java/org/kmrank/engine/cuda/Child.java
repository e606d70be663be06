package org.kmrank.engine.cuda;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that has run. CUDA's libraries load once in a JVM, so each other set needs a JVM of its own. */
record Child(int status, String out, String err) {
    static Child java(Map<String, String> environment, Class<?> main, String... arguments) {
        return java(environment, System.getProperty("java.class.path"), main, arguments);
    }

    /** With a folder whose files hide those of the class path. */
    static Child java(Map<String, String> environment, Path first, Class<?> main, String... arguments) {
        return java(environment, first + File.pathSeparator + System.getProperty("java.class.path"), main, arguments);
    }

    private static Child java(Map<String, String> environment, String classPath, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                main.getName()));
        command.addAll(List.of(arguments));
        return run(environment, command);
    }

    static Child run(Map<String, String> environment, List<String> command) {
        try {
            Path out = Files.createTempFile("kmrank-test", ".out");
            Path err = Files.createTempFile("kmrank-test", ".err");
            try {
                ProcessBuilder builder =
                        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
                builder.environment().putAll(environment);
                Process process = builder.start();
                if (!process.waitFor(5, TimeUnit.MINUTES)) {
                    process.destroyForcibly();
                    throw new AssertionError("Timed out: " + command);
                }
                return new Child(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        } catch (InterruptedException problem) {
            throw new AssertionError(problem);
        }
    }
}
