package org.kmrank.io;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kmrank.curves.Effect;
import org.kmrank.data.GeneStatus;
import org.kmrank.rank.GeneMode;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.HankelSpectrum;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.Regulator;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.stats.Ranks;

/** The tables of a ranking. With several series, each has its own columns or is named in each row. */
public final class RankingTables {
    private RankingTables() {}

    public static Table genes(Ranking ranking) {
        int[] order = ranking.order();
        IntFunction<GeneScore> gene = row -> ranking.genes().get(order[row]);
        Table table = new Table(order.length)
                .number("rank", row -> gene.apply(row).status() == GeneStatus.OK ? row + 1 : Double.NaN)
                .text("gene", row -> gene.apply(row).gene());
        addScores(table, "", gene);
        addEffects(table, "", row -> ranking.effect(order[row]));
        ClusterTable.addNumbers(table, ranking.clusters(), order);
        if (ranking.series().size() == 1) {
            addModes(table, "", ranking.series().getFirst(), order);
            addRhythms(table, "", ranking, ranking.series().getFirst(), order);
            return table;
        }
        table.textOrNa(
                "changes_most_in",
                row -> Double.isNaN(ranking.effect(order[row]).change())
                        ? ""
                        : ranking.leadingSeries(order[row]).series().name());
        for (SeriesRanking series : ranking.series()) {
            String suffix = "_" + series.series().name();
            double[] scores =
                    series.genes().stream().mapToDouble(GeneScore::score).toArray();
            int[] places = new int[order.length];
            int[] ownOrder = Ranks.descending(scores);
            IntStream.range(0, places.length).forEach(place -> places[ownOrder[place]] = place + 1);
            table.number("rank" + suffix, row -> Double.isNaN(scores[order[row]]) ? Double.NaN : places[order[row]]);
            addScores(table, suffix, row -> series.genes().get(order[row]));
            addEffects(table, suffix, row -> series.effects().get(order[row]));
            addModes(table, suffix, series, order);
            addRhythms(table, suffix, ranking, series, order);
        }
        return table;
    }

    private static void addScores(Table table, String suffix, IntFunction<GeneScore> gene) {
        table.number("score" + suffix, row -> gene.apply(row).score())
                .number("regulation" + suffix, row -> gene.apply(row).regulation())
                .number("variance" + suffix, row -> gene.apply(row).variance())
                .number("p" + suffix, row -> gene.apply(row).p())
                .number("q" + suffix, row -> gene.apply(row).q())
                .text("status" + suffix, row -> gene.apply(row).status().label());
    }

    private static void addEffects(Table table, String suffix, IntFunction<Effect> effect) {
        table.number("change" + suffix, row -> effect.apply(row).change())
                .number("change_se" + suffix, row -> effect.apply(row).changeSe())
                .number("change_time" + suffix, row -> effect.apply(row).changeTime())
                .textOrNa("shape" + suffix, row -> effect.apply(row).shape().label())
                .number("amplitude" + suffix, row -> effect.apply(row).amplitude())
                .number("peak_time" + suffix, row -> effect.apply(row).peakTime());
    }

    private static void addModes(Table table, String suffix, SeriesRanking series, int[] order) {
        IntFunction<GeneMode> mode = row -> series.modes().get(order[row]);
        table.number(
                        "mode" + suffix,
                        row -> mode.apply(row).mode() == 0
                                ? Double.NaN
                                : mode.apply(row).mode())
                .textOrNa("rests_on" + suffix, row -> series.restsOn().get(order[row]));
    }

    private static void addRhythms(Table table, String suffix, Ranking ranking, SeriesRanking series, int[] order) {
        if (ranking.settings().period() != null) {
            IntFunction<Rhythm> rhythm = row -> series.rhythms().get(order[row]);
            table.number("period" + suffix, row -> rhythm.apply(row).period())
                    .number("phase" + suffix, row -> rhythm.apply(row).phase())
                    .number("phase_se" + suffix, row -> rhythm.apply(row).phaseSe())
                    .number("amplitude_se" + suffix, row -> rhythm.apply(row).amplitudeSe());
        }
    }

    private record Mode(SeriesRanking series, int number, Regulator regulator) {}

    private static List<Mode> modes(Ranking ranking) {
        return ranking.series().stream()
                .flatMap(series -> IntStream.range(0, series.regulators().size())
                        .mapToObj(
                                r -> new Mode(series, r + 1, series.regulators().get(r))))
                .toList();
    }

    public static Table regulators(Ranking ranking) {
        List<Mode> modes = modes(ranking);
        IntFunction<Regulator> regulator = row -> modes.get(row).regulator;
        return startingWithMode(ranking, modes.size(), modes::get)
                .text("kind", row -> regulator.apply(row).kind().label())
                .number("period", row -> regulator.apply(row).period())
                .number("half_life", row -> regulator.apply(row).halfLife())
                .number("share", row -> regulator.apply(row).share())
                .number("support", row -> regulator.apply(row).support())
                .number("period_low", row -> regulator.apply(row).periodLow())
                .number("period_high", row -> regulator.apply(row).periodHigh());
    }

    public static Table trajectories(Ranking ranking) {
        record Point(Mode mode, int t) {}
        List<Point> points = modes(ranking).stream()
                .flatMap(mode ->
                        IntStream.range(0, mode.regulator.trajectory().length).mapToObj(t -> new Point(mode, t)))
                .toList();
        return startingWithMode(ranking, points.size(), row -> points.get(row).mode)
                .number(
                        "time",
                        row -> points.get(row)
                                .mode
                                .series
                                .series()
                                .course()
                                .sampling()
                                .time(points.get(row).t))
                .number("value", row -> points.get(row).mode.regulator.trajectory()[points.get(row).t])
                .number("quadrature", row -> {
                    double[] quadrature = points.get(row).mode.regulator.quadrature();
                    return quadrature.length == 0 ? Double.NaN : quadrature[points.get(row).t];
                });
    }

    private static Table startingWithMode(Ranking ranking, int rows, IntFunction<Mode> mode) {
        Table table = new Table(rows);
        if (ranking.series().size() > 1) {
            table.text("series", row -> mode.apply(row).series.series().name());
        }
        return table.integer("mode", row -> mode.apply(row).number);
    }

    public static Table hankel(HankelSpectrum spectrum) {
        return new Table(spectrum.values().length)
                .integer("index", row -> row + 1L)
                .number("singular_value", row -> spectrum.values()[row])
                .number("scaled", spectrum::scaled)
                .integer("selected", row -> row < spectrum.dimension() ? 1 : 0);
    }
}
