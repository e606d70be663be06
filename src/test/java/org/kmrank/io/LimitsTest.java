package org.kmrank.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.io.Inputs.assertThatRefusal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.io.table.Limits;

class LimitsTest {
    private static final String HEADER = "gene\t0\t1\t2\t3\n";
    private static final String GENE = "g\t-1\t2\t3\t4\n";

    @TempDir
    Path folder;

    private void assertRefused(String text, String message) {
        assertThatRefusal(() -> Inputs.read(Inputs.write(folder, text))).contains(message);
    }

    @Test
    void tooManyOfAnythingIsRefused() {
        assertRefused(HEADER + GENE.repeat(Limits.GENES + 1), "limit of 1000000 genes");
        assertRefused(
                Inputs.table(IntStream.rangeClosed(0, Limits.SAMPLES)
                        .mapToObj(Integer::toString)
                        .toList()),
                "limit of 16000; choose some with --columns");
        assertRefused(HEADER + "\t".repeat(Limits.COLUMNS), "line 2: the line passes the limit of 16384 columns");
        assertRefused(HEADER + GENE + "\n".repeat(Limits.LINES), "limit of 5000000 lines");
        assertRefused(HEADER + GENE + "x".repeat(Limits.LINE_LENGTH + 1), "line 3: the line passes the limit");
    }

    @Test
    void tooManyBytesAreRefused() throws IOException {
        Path large = folder.resolve("large");
        try (RandomAccessFile file = new RandomAccessFile(large.toFile(), "rw")) {
            file.setLength(Limits.TEXT_BYTES + 1);
        }
        assertThatRefusal(() -> Inputs.read(large)).contains("limit of 1024 MiB");
        byte[] padded = (HEADER + (" ".repeat(1 << 20) + GENE).repeat(70)).getBytes(UTF_8);
        assertThatRefusal(() -> Inputs.read(Inputs.write(folder, Inputs.gzip(padded))))
                .contains("expands more than 100-fold");
    }

    @Test
    void aTableThatCannotFitSaysWhatWould() throws Exception {
        String table = HEADER + GENE.repeat(200_000);
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.kmrank.cli.Kmrank",
                        "check",
                        Inputs.write(folder, table).toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .containsPattern("does not fit in the 3\\d MiB .* at most \\d+ genes with these 4 samples");
        assertThat(process.waitFor()).isEqualTo(2);
    }
}
