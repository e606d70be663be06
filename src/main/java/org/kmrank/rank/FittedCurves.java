package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;

/**
 * The course of each gene of one series without its noise and without removed artefacts, at the sampled times. It is the
 * posterior of a mixture of Gaussian processes: flat, smooth in the gene's own way, or following the regulators. Each gene's
 * own values weigh the components, so the standard error includes the doubt about which one holds.
 */
public final class FittedCurves {
    /** Regulators that fewer genes bear out are partly those genes' own noise, and curves must not follow that. */
    private static final int FEWEST_FOLLOWERS = 30;

    private static final double CALLED = 0.05;
    private static final double NEGLIGIBLE_SHARE = 1e-12;

    private final Series series;
    private final int timeCount;
    private final double[] levels;
    /** Of the centred genes, one row each. */
    private final double[] means;

    private final double[] variances;
    private final double[] logEvidence;

    /** Centred genes with 0 for each missing cell. */
    private record Block(int[] rows, GeneColumns genes, int[][] missing) {}

    FittedCurves(Series series, CurvePrior prior, Workers workers) {
        this.series = series;
        int n = series.course().geneCount();
        timeCount = series.course().timeCount();
        levels = new double[n];
        means = new double[n * timeCount];
        variances = new double[n * timeCount];
        logEvidence = new double[n];
        Arrays.fill(levels, Double.NaN);
        Arrays.fill(logEvidence, Double.NEGATIVE_INFINITY);

        List<Block> blocks = workers.map(GeneColumns.chunks(series.usableRows()), this::centre);
        for (CurvePrior.Component component : prior.components()) {
            CurveSmoother smoother = new CurveSmoother(
                    component, prior.artefacts(), series.course().sampling());
            workers.forEach(blocks, block -> add(block, smoother, Math.log(component.weight())));
        }
    }

    /** The curves of each series of a ranking, in its order. */
    public static List<FittedCurves> of(Ranking ranking, Workers workers) {
        return ranking.series().stream()
                .map(series -> new FittedCurves(series.series(), priorOf(series), workers))
                .toList();
    }

    private static CurvePrior priorOf(SeriesRanking ranking) {
        // The paper's method has no q, and fits its regulators to as many top genes as it may.
        long followers = ranking.genes().stream()
                .filter(gene -> gene.status() == GeneStatus.OK && (Double.isNaN(gene.q()) || gene.q() < CALLED))
                .count();
        List<Regulator> followed = new ArrayList<>();
        List<Regulator> removed = new ArrayList<>();
        for (Regulator regulator : ranking.regulators()) {
            if (regulator.isRemoved()) {
                removed.add(regulator);
            } else if (followers >= FEWEST_FOLLOWERS && regulator.share() > 0) {
                followed.add(regulator);
            }
        }
        return CurvePrior.of(ranking.series().course().sampling(), followed, removed);
    }

    public Series series() {
        return series;
    }

    /** The curve of a row of the input, in the unit of the values; NaN if the gene was set aside. */
    public double[] fitted(int gene) {
        double[] curve = new double[timeCount];
        for (int t = 0; t < timeCount; t++) {
            curve[t] = fitted(gene, t);
        }
        return curve;
    }

    /** The same at one time's index. */
    public double fitted(int gene, int t) {
        return levels[gene] + means[gene * timeCount + t];
    }

    /** The standard errors of a curve. */
    public double[] se(int gene) {
        double[] errors = new double[timeCount];
        for (int t = 0; t < timeCount; t++) {
            errors[t] = se(gene, t);
        }
        return errors;
    }

    /** The same at one time's index. */
    public double se(int gene, int t) {
        return Double.isNaN(levels[gene]) ? Double.NaN : Math.sqrt(variances[gene * timeCount + t]);
    }

    private Block centre(int[] rows) {
        TimeCourse genes = series.course().select(rows);
        int S = genes.sampleCount();
        double[] x = genes.values();
        int[] own = new int[rows.length];
        int[][] missing = new int[rows.length][];
        int[] absent = new int[S];
        for (int gene = 0; gene < rows.length; gene++) {
            double sum = 0;
            int k = 0;
            for (int s = 0; s < S; s++) {
                if (Double.isNaN(x[gene * S + s])) {
                    absent[k++] = s;
                } else {
                    sum += x[gene * S + s];
                }
            }
            double level = sum / (S - k);
            for (int cell = gene * S; cell < (gene + 1) * S; cell++) {
                x[cell] = Double.isNaN(x[cell]) ? 0 : x[cell] - level;
            }
            levels[rows[gene]] = level;
            own[gene] = gene;
            missing[gene] = Arrays.copyOf(absent, k);
        }
        return new Block(rows, GeneColumns.of(x, S, own), missing);
    }

    private void add(Block block, CurveSmoother smoother, double logWeight) {
        GeneColumns projected = smoother.project(block.genes);
        CurveSmoother.Posterior posterior = smoother.new Posterior();
        for (int gene = 0; gene < block.rows.length; gene++) {
            posterior.set(block.genes, projected, gene, block.missing[gene]);
            mix(block.rows[gene], posterior, logWeight + posterior.logEvidence);
        }
    }

    /** Adds one component to the running mean and variance of a gene's mixture. */
    private void mix(int row, CurveSmoother.Posterior posterior, double logMass) {
        double share = 1 / (1 + Math.exp(logEvidence[row] - logMass));
        if (share < NEGLIGIBLE_SHARE) {
            return;
        }
        logEvidence[row] = logMass - Math.log(share);
        for (int t = 0, at = row * timeCount; t < timeCount; t++, at++) {
            double change = posterior.curve[t] - means[at];
            means[at] += share * change;
            variances[at] = (1 - share) * (variances[at] + share * change * change) + share * posterior.variance[t];
        }
    }
}
