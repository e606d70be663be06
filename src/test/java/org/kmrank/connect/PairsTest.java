package org.kmrank.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.connect.Genes.connectivity;
import static org.kmrank.connect.Genes.pair;

import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneNames;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Problem;

/** Named pairs and their p. */
class PairsTest {
    private static final Connectivity CONNECTIVITY = connectivity(ConnectSettings.DEFAULT);

    @ParameterizedTest
    @CsvSource({
        // times, residuals' autocorrelation, longest gap, most replicates, share missing
        "20, 0, 1, 1, 0",
        "20, 0.5, 1, 1, 0",
        "60, 0, 1, 1, 0",
        "60, 0.5, 1, 1, 0",
        "20, 0.7, 5, 1, 0.1",
        "10, 0.5, 1, 3, 0"
    })
    void aboutOneInTwentyConstantLinksIsCalled(int T, double rho, int longestGap, int replicates, double missing) {
        int pairs = T < 60 ? 2000 : 1000;
        Genes genes = new Genes(Problem.sampling(T, longestGap, replicates, new Random(T)), T).addNoise(pairs, 0.7);
        IntStream.range(0, pairs).forEach(source -> genes.addTarget(source, _ -> 0.8, 0.6, rho));

        Network network = CONNECTIVITY.pairs(
                genes.lose(missing).experiment(),
                IntStream.range(0, pairs).mapToObj(i -> pair(i, pairs + i)).toList());

        assertThat(network.edges().stream().filter(edge -> edge.p() < 0.05).count() / (double) pairs)
                .isBetween(0.03, 0.07);
    }

    @Test
    void pDependsOnTheSeedButNotOnTheOtherPairs() {
        Experiment experiment = new Genes(Sampling.even(25), 11)
                .addNoise(2, 0.5)
                .addFlipping(0, 2)
                .addFlipping(1, 1)
                .experiment();
        Connectivity reseeded =
                connectivity(new ConnectSettings(Scaling.TAME_AND_STANDARDISE, OptionalDouble.empty(), 2));

        double alone = CONNECTIVITY
                .pairs(experiment, List.of(pair(1, 3)))
                .edges()
                .getFirst()
                .p();

        assertThat(CONNECTIVITY
                        .pairs(experiment, List.of(pair(0, 2), pair(1, 3)))
                        .edges()
                        .getLast()
                        .p())
                .isEqualTo(alone);
        assertThat(reseeded.pairs(experiment, List.of(pair(1, 3)))
                        .edges()
                        .getFirst()
                        .p())
                .isNotEqualTo(alone)
                .isCloseTo(alone, within(alone / 2));
    }

    @Test
    void aShortSeriesCannotGiveATinyP() {
        Genes genes = new Genes(Sampling.even(6), 12).addNoise(1, 0).addFlipping(0, 0.001);

        assertThat(genes.fit(Genes.settings(Scaling.NONE), 0, 1).p()).isGreaterThan(0.04);
    }

    @Test
    void eachSeriesIsFittedByItselfAndOneThatLacksAGeneGivesNoNumber() {
        Genes wild = new Genes(Sampling.even(20), 14).addNoise(1, 0.5).addFlipping(0, 0.3);
        Genes mutant = new Genes(Sampling.even(8), 15).addNoise(1, 0.5).addTarget(0, _ -> 0, 0, 0);

        Network network = CONNECTIVITY.pairs(
                new Experiment(List.of(mutant.series("mutant"), wild.series("wild")), List.of()), List.of(pair(0, 1)));

        assertThat(network.edges()).extracting(edge -> edge.link().series()).containsExactly("mutant", "wild");
        assertThat(network.edges().getFirst().p()).isNaN();
        assertThat(network.edges().getFirst().link().trajectory().beta()[7]).isNaN();
        assertThat(network.edges().getLast().p())
                .isEqualTo(wild.fit(ConnectSettings.DEFAULT, 0, 1).p());
        assertThat(network.notes()).anyMatch(note -> note.startsWith("Warning: mutant") && note.contains("g0 to g1"));
        assertThatThrownBy(() -> mutant.fit(ConnectSettings.DEFAULT, 0, 1)).isInstanceOf(InputException.class);
    }

    @Test
    void genesAreFoundByIdInAnyCaseOrByEitherHalf() {
        GeneFinder finder = new GeneFinder(
                List.of("YDL164C/CDC9", "YLR383W/", "Abc", "ABC", "x/one", "x/two", "two"), GeneNames.NONE);

        assertThat(List.of("ydl164c/cdc9", "YDL164c", "Cdc9", "YLR383w", "ABC", "one", "TWO"))
                .extracting(finder::find)
                .containsExactly(0, 0, 0, 1, 3, 4, 6);
        assertThatThrownBy(() -> finder.find("abc")).hasMessageContainingAll("ambiguous", "Abc, ABC");
        assertThatThrownBy(() -> finder.find("x")).hasMessageContainingAll("ambiguous", "x/one, x/two");
        assertThatThrownBy(() -> finder.find("cdc99")).hasMessageContaining("nearest ids are YDL164C/CDC9, ");
        assertThatThrownBy(() -> finder.find("")).isInstanceOf(InputException.class);
    }
}
