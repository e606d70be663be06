package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.io.design.ExperimentReader;
import org.kmrank.text.Words;

/** Makes small inputs, and reads them. */
final class Inputs {
    private Inputs() {}

    /** A tab-separated table of six genes with log-scale values under the given headers. */
    static String table(List<String> headers) {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("gene\t" + String.join("\t", headers) + "\n");
        for (int gene = 0; gene < 6; gene++) {
            text.append("g").append(gene);
            headers.forEach(_ -> text.append('\t').append(BigDecimal.valueOf(random.nextInt(-30_000, 30_000), 4)));
            text.append('\n');
        }
        return text.toString();
    }

    static Path write(Path folder, String text) {
        return write(folder, text.getBytes(StandardCharsets.UTF_8));
    }

    static Path write(Path folder, byte[] bytes) {
        try {
            return Files.write(Files.createTempFile(folder, "table", ""), bytes);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    static Experiment read(Path file) {
        return ExperimentReader.read(InputSettings.of(file));
    }

    static Experiment read(Path file, String columns, String times) {
        return ExperimentReader.read(new InputSettings(file, columns, times, null, Transform.AUTO));
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    static byte[] workbook(Consumer<Workbook> filler) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
            filler.accept(workbook);
        }
        return bytes.toByteArray();
    }

    /** Puts a tab-separated table on a sheet, numbers as numbers and NA as an empty cell. */
    static Worksheet fill(Worksheet sheet, String table) {
        List<String> lines = table.lines().toList();
        for (int row = 0; row < lines.size(); row++) {
            String[] cells = lines.get(row).split("\t", -1);
            for (int column = 0; column < cells.length; column++) {
                if (cells[column].matches("-?[0-9.]+")) {
                    sheet.value(row, column, Double.parseDouble(cells[column]));
                } else if (!cells[column].equals("NA")) {
                    sheet.value(row, column, cells[column]);
                }
            }
        }
        return sheet;
    }

    /** Each series as its name and its samples' times, such as {@code wt: 0 0 5 10}. */
    static String design(Experiment experiment) {
        List<String> parts = new ArrayList<>();
        for (Series series : experiment.series()) {
            Sampling sampling = series.course().sampling();
            parts.add((series.name().isEmpty() ? "" : series.name() + ": ")
                    + IntStream.range(0, sampling.sampleCount())
                            .mapToObj(sample -> Words.number(sampling.time(sampling.timeIndex(sample))))
                            .collect(Collectors.joining(" ")));
        }
        return String.join(" / ", parts);
    }

    static void assertSameData(Experiment actual, Experiment expected) {
        assertThat(actual.genes()).isEqualTo(expected.genes());
        assertThat(design(actual)).isEqualTo(design(expected));
        for (int i = 0; i < expected.series().size(); i++) {
            assertThat(actual.series().get(i).course().values())
                    .isEqualTo(expected.series().get(i).course().values());
        }
    }

    static AbstractStringAssert<?> assertThatSummary(Experiment experiment) {
        return assertThat(String.join("\n", experiment.summary()));
    }

    /** The message of a refusal, which must be one line that ends a sentence. */
    static AbstractStringAssert<?> assertThatRefusal(ThrowingCallable reading) {
        InputException refusal = catchThrowableOfType(InputException.class, reading);
        assertThat(refusal).as("the refusal").isNotNull();
        return assertThat(refusal.getMessage()).hasLineCount(1).endsWith(".");
    }
}
