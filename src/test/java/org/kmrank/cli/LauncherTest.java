package org.kmrank.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which way the launcher starts Java, seen through a java that prints its arguments. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    @TempDir
    Path folder;

    @BeforeEach
    void install() throws IOException {
        Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"25\"");
        Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
        assertThat(Files.writeString(java, "#!/bin/sh\necho \"$@\"\n").toFile().setExecutable(true))
                .isTrue();
        Files.writeString(folder.resolve("small table.tsv"), table(6000, 24));
        Files.writeString(folder.resolve("tall.tsv"), table(30_000, 48));
        Files.writeString(folder.resolve("wide.tsv"), table(100, 200));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("tall.bgz")))) {
            Files.copy(folder.resolve("tall.tsv"), out);
        }
    }

    private static String table(int genes, int samples) {
        return ("g" + "\t1".repeat(samples) + "\n").repeat(genes);
    }

    @ParameterizedTest
    @CsvSource({
        "--version, true",
        "rank;small table.tsv, true",
        "fit;small table.tsv;--dimension;4, true",
        "fit;small table.tsv;--dimension=12, false",
        "rank;small table.tsv;--restarts;50, false",
        "connect;small table.tsv;--all, false",
        "rank;tall.tsv, false",
        "rank;wide.tsv, false",
        "rank;tall.bgz, false",
        "rank;absent.tsv, false"
    })
    void onlyLightWorkGoesWithoutVectors(String arguments, boolean isBrief) throws IOException {
        List<String> line = new ArrayList<>(
                List.of(Path.of("scripts/launch").toAbsolutePath().toString(), folder + "/kmrank.jar"));
        line.addAll(List.of(arguments.split(";")));
        ProcessBuilder launcher =
                new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(true);
        launcher.environment().put("JAVA_HOME", folder.toString());

        String printed = new String(launcher.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(printed).hasLineCount(1).endsWith("kmrank.jar " + arguments.replace(';', ' ') + "\n");
        assertThat(printed.contains("-XX:TieredStopAtLevel=1")).isEqualTo(isBrief);
        assertThat(printed.contains("jvm.options")).isEqualTo(!isBrief);
    }
}
