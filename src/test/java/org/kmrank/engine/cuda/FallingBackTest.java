package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.api.Experiments;
import org.kmrank.api.KnownSpeeds;
import org.kmrank.cli.Kmrank;
import org.kmrank.engine.cuda.StandIns.Dial;
import org.kmrank.engine.cuda.runtime.KernelCompiler;

/** Whole commands on a stand-in card that can't be opened, faults, or has a kernel that was compiled wrongly. */
class FallingBackTest {
    private record Slip(String file, String right, String wrong) {}

    private static final List<Slip> SLIPS = List.of(
            new Slip("gather.cu", "= all.squares", "= 1.001 * all.squares"),
            new Slip("likelihood.cu", "+ gene.index] = L", "+ gene.index] = L * L"),
            new Slip("mixture.cu", "step < steps", "step <= steps"),
            new Slip("curves.cu", "moments.mean * moments.start", "moments.mean * moments.mean"));

    @TempDir
    Path folder;

    /** Ranks the table of a folder on each back end and with each fault, into folders there, and prints each status. */
    static final class Runs {
        public static void main(String[] arguments) throws IOException {
            Path folder = Path.of(arguments[0]);
            rank(folder, "cpu", "sound");
            for (String backend : List.of("auto", "cuda")) {
                Dial.BUSY_CARDS.during(1, () -> rank(folder, backend, "busy"));
                Dial.FAILING_LAUNCH.during(Dial.LAUNCHES.get() + 30, () -> rank(folder, backend, "fault"));
                for (Slip slip : SLIPS) {
                    // The class path starts with this folder.
                    Path kernel =
                            Files.createDirectories(folder.resolve("kernels")).resolve(slip.file);
                    Files.writeString(
                            kernel, KernelCompiler.packedSource(slip.file).replace(slip.right, slip.wrong));
                    rank(folder, backend, slip.file);
                    Files.delete(kernel);
                }
            }
            String record = folder.resolve("auto-fault").toString();
            System.out.println(
                    "repeat " + Kmrank.run(System.out, System.err, "repeat", record, "-o", record + "-again"));
        }

        private static void rank(Path folder, String backend, String fault) {
            Path table = folder.resolve("simulated.tsv");
            KnownSpeeds.favourCard(Experiments.read(table), 2);
            String name = backend + "-" + fault;
            int status = Kmrank.run(
                    System.out,
                    System.err,
                    "rank",
                    table.toString(),
                    "--partitionings=1",
                    "--threads=2",
                    "--backend=" + backend,
                    "-o=" + folder.resolve(name));
            System.out.println(name + " " + status);
        }
    }

    @Test
    void autoLeavesTheProcessorsFilesAndCudaNone() throws IOException {
        Kmrank.run(System.out, OutputStream.nullOutputStream(), "simulate", "--genes=60", "--times=10", "-o=" + folder);

        Child run = Child.java(StandIns.environment(), folder, Runs.class, folder.toString());

        List<String> faults = Stream.concat(
                        Stream.of("busy", "fault"), SLIPS.stream().map(Slip::file))
                .toList();
        assertThat(run.out().lines()).as(run.err()).contains("cpu-sound 0", "repeat 0");
        assertThat(run.err())
                .contains("kmrank: Warning: the card failed", "kmrank: The card computes wrongly: a fit has");
        for (String fault : faults) {
            assertThat(run.out().lines())
                    .contains("auto-" + fault + " 0", "cuda-" + fault + (fault.equals("busy") ? " 3" : " 1"));
            Path auto = folder.resolve("auto-" + fault);
            assertThat(auto.resolve("ranking.tsv")).hasSameBinaryContentAs(folder.resolve("cpu-sound/ranking.tsv"));
            assertThat(auto.resolve("run.json"))
                    .content()
                    .containsPattern("\"backend\" ?: \"cpu\"")
                    .contains("after the card failed", "Warning: the card failed");
            assertThat(folder.resolve("cuda-" + fault)).doesNotExist();
        }
    }
}
