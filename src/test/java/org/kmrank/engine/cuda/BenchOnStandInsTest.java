package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.kmrank.cli.Kmrank;

class BenchOnStandInsTest {
    private static List<String> bench(String backend) {
        String line = "bench --shape 30,8,2,0.05 --seconds 0 --rounds 1 --threads 1 --backend " + backend;
        Child run = Child.java(StandIns.environment(), Kmrank.class, line.split(" "));
        assertThat(run.status()).as(run.err()).isZero();
        return run.out().lines().skip(1).toList();
    }

    @Test
    void aCardIsCheckedAndHeldAgainstItsRatedPeak() {
        assertThat(bench("cuda"))
                .satisfiesExactly(
                        em -> assertThat(em).startsWith("cuda\t1\tem\t"),
                        pairs -> assertThat(pairs).startsWith("cuda\t1\tpairs\t"))
                .allSatisfy(row -> assertThat(row).contains("\trated\t", "CPU stand-in for a card"));
    }

    @Test
    void autoTimesTheProcessorAndTheCard() {
        assertThat(bench("auto").stream().filter(row -> row.contains("\tem\t")).map(row -> row.split("\t", 2)[0]))
                .containsExactly("cpu", "cuda");
    }
}
