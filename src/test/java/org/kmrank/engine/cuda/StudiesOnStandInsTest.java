package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.PublicData;
import org.kmrank.cli.Kmrank;

/** Real studies give the same findings on the stand-in card, and the processor's checks raise no alarm. */
class StudiesOnStandInsTest {
    private static final int TOP = 300;

    private static List<List<String>> table(String command, String study, String sheet, String backend) {
        Path folder = PublicData.file("studies/" + study);
        Child run = Child.java(
                StandIns.environment(),
                Kmrank.class,
                command,
                folder.resolve("table.tsv.gz").toString(),
                "--samples=" + folder.resolve(sheet),
                "--backend=" + backend);
        assertThat(run.status()).as(run.err()).isZero();
        return run.out().lines().map(line -> List.of(line.split("\t"))).toList();
    }

    private static List<String> genes(List<List<String>> table, long most, Predicate<String> hasQ) {
        int gene = table.getFirst().indexOf("gene");
        int q = table.getFirst().indexOf("q");
        return table.stream()
                .skip(1)
                .limit(most)
                .filter(row -> hasQ.test(row.get(q)))
                .map(row -> row.get(gene))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"rank, interferon, time.tsv", "compare, reverb, compare.tsv"})
    void theTopAndTheCallsAreTheProcessors(String command, String study, String sheet) {
        List<List<String>> cpu = table(command, study, sheet, "cpu");
        List<List<String>> cuda = table(command, study, sheet, "cuda");

        Predicate<String> isCalled = q -> !q.equals("NA") && Double.parseDouble(q) < 0.05;
        assertThat(genes(cuda, TOP, _ -> true)).hasSize(TOP).isEqualTo(genes(cpu, TOP, _ -> true));
        assertThat(genes(cuda, Long.MAX_VALUE, isCalled)).isNotEmpty().isEqualTo(genes(cpu, Long.MAX_VALUE, isCalled));
    }
}
