package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.cli.Kmrank;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.data.Transform;
import org.kmrank.engine.Workers;
import org.kmrank.io.design.ExperimentReader;

/** On counts that are just many enough to be spread over threads. */
class ReadingThreadsTest {
    private static final int SAMPLES = 40;

    @TempDir
    static Path folder;

    private static Path counts;

    @BeforeAll
    static void writeCounts() throws IOException {
        SplittableRandom random = new SplittableRandom(3);
        StringBuilder text = new StringBuilder("gene");
        for (int sample = 0; sample < SAMPLES; sample++) {
            text.append("\tt").append(sample);
        }
        for (int gene = 0; gene <= Tasks.CELLS_WORTH_THREADS / SAMPLES; gene++) {
            text.append("\ng").append(gene);
            for (int sample = 0; sample < SAMPLES; sample++) {
                text.append('\t').append(gene % 50 * (10 + sample) + random.nextInt(9));
            }
        }
        counts = Files.writeString(folder.resolve("counts.tsv"), text);
    }

    private static long threadsStartedBy(String command, int threads) {
        // Unlike the JVM's own count, this leaves out the threads that earlier tests have left behind.
        AtomicLong started = new AtomicLong();
        ThreadLocal<String> heir = new InheritableThreadLocal<>() {
            @Override
            protected String childValue(String value) {
                started.incrementAndGet();
                return value;
            }
        };
        heir.set("");
        OutputStream nowhere = OutputStream.nullOutputStream();
        int status = Kmrank.run(nowhere, nowhere, command, counts.toString(), "--threads", "" + threads);
        heir.remove();
        assertThat(status).isZero();
        return started.get();
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "dimension"})
    void oneThreadMeansThatNoOtherIsStarted(String command) {
        assertThat(threadsStartedBy(command, 1)).isZero();
        assertThat(threadsStartedBy(command, 2)).isPositive();
    }

    @Test
    void threadsChangeNoBit() {
        Series alone =
                ExperimentReader.read(InputSettings.of(counts), new Workers(1)).only();
        Series together =
                ExperimentReader.read(InputSettings.of(counts), new Workers(3)).only();

        assertThat(alone.transform()).isEqualTo(Transform.COUNTS);
        assertThat(Arrays.mismatch(together.course().values(), alone.course().values()))
                .isNegative();
        assertThat(together.statuses().equals(alone.statuses())).isTrue();
    }

    @Test
    void aFaultIsNamedOnOneThreadToo() throws IOException {
        Path faulty = Files.writeString(folder.resolve("faulty.tsv"), Files.readString(counts) + "\nlast\t1\t2\n");

        assertThatThrownBy(() -> ExperimentReader.read(InputSettings.of(faulty), new Workers(1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("has 3 cells");
    }
}
