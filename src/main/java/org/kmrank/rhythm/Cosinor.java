package org.kmrank.rhythm;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.engine.Workers;
import org.kmrank.score.Design;
import org.kmrank.score.Measurements;
import org.kmrank.score.Terms;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;
import org.kmrank.text.Words;

/**
 * Each gene's wave in each of some series, by weighted least squares beside the levels of subjects and batches and, where
 * the rhythm comes back, a trend. A gene has one period in all series. Few cycles tell it poorly, and its error would
 * shift the phase, so where the genes share a period, each has that one unless its own values clearly refute that.
 */
public final class Cosinor {
    /** Neighbouring periods of the prior drift apart by so much of a cycle over the series. */
    private static final double FINENESS = 1.0 / 24;

    private static final int MOST_PERIODS = 100;
    private static final int TEACHING_GENES = 2400;
    private static final int GENES_OF_A_CLEAR_ONE = 50;
    private static final int STEPS = 40;
    /** So many imagined genes, spread over the band, keep every period possible. */
    private static final double IMAGINED = 2;

    /** The likelihood ratios that refute a period at the levels of 5% and of 0.1%. */
    private static final double DOUBTING = Math.exp(3.84 / 2);

    private static final double REFUTING = Math.exp(10.83 / 2);
    /** The genes share no period if this share of the clearest doubts the usual one. */
    private static final double MOST_DISSENT = 0.3;

    private final Measurements genes;
    private final Frequencies band;
    private final Workers workers;
    private final double[] times;
    /** For each series, 1 in its samples. */
    private final List<double[]> members = new ArrayList<>();

    private final Terms nuisance;
    private final boolean returns;
    private final double middle;
    /** For each sample, that of the same series and subject before it if that is of an earlier time; otherwise -1. */
    private final int[] previous;
    /** The mean one between times. */
    private final double gap;

    private final double[] periods;
    private final Cells complete;

    public Cosinor(Measurements genes, List<String> series, Frequencies band, Workers workers) {
        this.genes = genes;
        this.band = band;
        this.workers = workers;
        Design design = genes.design();
        List<Sample> samples = design.sampling().samples();
        times = samples.stream().mapToDouble(Sample::time).toArray();
        middle = (times[0] + times[times.length - 1]) / 2;
        double span = Double.POSITIVE_INFINITY;
        for (String name : series) {
            members.add(samples.stream()
                    .mapToDouble(sample -> sample.series().equals(name) ? 1 : 0)
                    .toArray());
            DoubleSummaryStatistics own = samples.stream()
                    .filter(sample -> sample.series().equals(name))
                    .mapToDouble(Sample::time)
                    .summaryStatistics();
            span = Math.min(span, own.getMax() - own.getMin());
        }
        gap = span * series.size() / design.groups().size();
        previous = new int[times.length];
        Map<List<String>, Integer> latest = new HashMap<>();
        for (int s = 0; s < times.length; s++) {
            Integer before =
                    latest.put(List.of(samples.get(s).series(), samples.get(s).subject()), s);
            previous[s] = before != null && times[before] < times[s] ? before : -1;
        }
        returns = band.returnsWithin(span);
        double[] trend = Arrays.stream(times).map(time -> time - middle).toArray();
        nuisance = design.levels()
                .and(design.series().columns())
                .and(returns ? members.stream().map(own -> product(own, trend)).toList() : List.of());
        periods = returns ? band.periods(FINENESS / span, MOST_PERIODS) : new double[] {band.middlePeriod()};
        complete = new Cells(Arrays.stream(genes.weights()).map(Math::sqrt).toArray());
    }

    /** For each series, the rhythm of each gene. */
    public List<List<Rhythm>> rhythms() {
        int[] some = Subsample.spread(genes.geneCount(), TEACHING_GENES);
        List<Gene> teachers = workers.mapIndices(some.length, i -> new Gene(some[i]));
        double[] prior = prior(workers.map(teachers, Gene::likelihoods));
        List<Gene> clearest = teachers.stream()
                .sorted(Comparator.comparingDouble(gene -> -gene.clearness()))
                .limit(Math.ceilDiv(teachers.size(), GENES_OF_A_CLEAR_ONE))
                .toList();
        int usual = usualPeriod(clearest);
        long dissent = clearest.stream()
                .filter(gene -> gene.likelihoods()[gene.fittest] > DOUBTING * gene.likelihoods()[usual])
                .count();
        double refuting = dissent > MOST_DISSENT * clearest.size() ? 0 : REFUTING;
        Rhythm[][] rhythms = new Rhythm[members.size()][genes.geneCount()];
        workers.forEachIndex(genes.geneCount(), row -> {
            List<Rhythm> own = new Gene(row).rhythms(prior, usual, refuting);
            for (int series = 0; series < rhythms.length; series++) {
                rhythms[series][row] = own.get(series);
            }
        });
        return Arrays.stream(rhythms).map(List::of).toList();
    }

    public List<Remark> remarks() {
        if (complete.waves.stream()
                .allMatch(ofSeries -> ofSeries.stream().anyMatch(waves -> Double.isNaN(waves.variance(0))))) {
            return List.of(Remark.warning("a wave needs samples at three different points of its cycle in each series,"
                    + " beside any shared baseline and within subjects and batches, so phases and amplitudes are NA."));
        }
        return returns
                ? List.of()
                : List.of(Remark.warning("the times span less than one and a half cycles, so a single pulse, step or"
                        + " slow swing can't be told from a rhythm, nor one period from another. Phases and amplitudes"
                        + " are those at a period of " + Words.number(band.middlePeriod()) + "."));
    }

    /** How common each period is, by EM. Genes without a rhythm are one more class, and teach nothing. */
    private double[] prior(List<double[]> likelihoods) {
        double[] prior = new double[periods.length + 1];
        Arrays.fill(prior, 1.0 / periods.length);
        prior[periods.length] = 1;
        for (int step = 0; step < STEPS; step++) {
            double[] counts = new double[prior.length];
            Arrays.fill(counts, IMAGINED / periods.length);
            for (double[] L : likelihoods) {
                double scale = 1 / dot(prior, L);
                for (int k = 0; k < counts.length; k++) {
                    counts[k] += prior[k] * L[k] * scale;
                }
            }
            prior = counts;
        }
        return prior;
    }

    /**
     * The middle of the band if the clearest genes have periods on both sides of it, and otherwise their median. Noise
     * that genes share moves all their periods alike, so many genes tell it little better than one.
     */
    private int usualPeriod(List<Gene> clearGenes) {
        int[] clearest =
                clearGenes.stream().mapToInt(gene -> gene.fittest).sorted().toArray();
        int tenth = clearest.length / 10;
        int ofBand = Arrays.binarySearch(periods, band.middlePeriod());
        boolean isAmong = clearest[tenth] <= ofBand && ofBand <= clearest[clearest.length - 1 - tenth];
        return isAmong ? ofBand : clearest[clearest.length / 2];
    }

    private static double[] product(double[] a, double[] b) {
        double[] product = new double[a.length];
        for (int s = 0; s < a.length; s++) {
            product[s] = a[s] * b[s];
        }
        return product;
    }

    /** The linear model of the genes that have the same cells. */
    private final class Cells {
        /** Of each sample's weight, which is 0 for a missing cell. */
        final double[] roots;

        final Orthonormal levels;
        final int freedom;
        /** For each period, the waves of each series. */
        final List<List<Waves>> waves;

        Cells(double[] roots) {
            this.roots = roots;
            levels = nuisance.span(product(roots, roots));
            freedom = (int) Arrays.stream(roots).filter(root -> root > 0).count() - levels.rank();
            waves = Arrays.stream(periods).mapToObj(this::waves).toList();
        }

        List<Waves> waves(double period) {
            return members.stream()
                    .map(own -> new Waves(period, times, product(own, roots), levels))
                    .toList();
        }
    }

    private final class Gene {
        final Cells cells;
        /** Weighted, and less its levels. */
        final double[] x;
        /** Both with the prior's. */
        final double squares;

        final double freedom;
        /** By the waves of each period. */
        final double[] explained = new double[periods.length];

        final int fittest;
        /** How much more the noise holds at the rhythm's frequency than white noise would. */
        final double redness;

        Gene(int row) {
            x = genes.winsorised().row(row);
            double[] roots = complete.roots.clone();
            for (int s = 0; s < x.length; s++) {
                roots[s] = Double.isNaN(x[s]) ? 0 : roots[s];
                x[s] = Double.isNaN(x[s]) ? 0 : roots[s] * (x[s] - genes.centre(row));
            }
            cells = Arrays.equals(roots, complete.roots) ? complete : new Cells(roots);
            cells.levels.removeFrom(x);
            squares = dot(x, x) + genes.priorFreedom() * genes.unit(row) * genes.unit(row);
            freedom = cells.freedom + genes.priorFreedom();
            int best = 0;
            for (int k = 0; k < periods.length; k++) {
                for (Waves waves : cells.waves.get(k)) {
                    explained[k] += waves.fit(x).explained();
                }
                best = explained[k] > explained[best] || Double.isNaN(explained[best]) ? k : best;
            }
            fittest = best;
            redness = redness(best);
        }

        double clearness() {
            return explained[fittest] > 0 ? -freedom * Math.log1p(-Math.min(1, explained[fittest] / squares)) : 0;
        }

        /** The spectrum of an autoregression with the residuals' correlation from each time to the next, and at least 1. */
        double redness(int k) {
            double[] residual = x.clone();
            cells.waves.get(k).forEach(waves -> waves.removeFrom(residual));
            double lagged = 0;
            for (int s = 0; s < x.length; s++) {
                lagged += previous[s] < 0 ? 0 : residual[s] * residual[previous[s]];
            }
            double r = Math.max(0, lagged / dot(residual, residual));
            double spectrum = (1 - r * r) / (1 + r * r - 2 * r * Math.cos(2 * Math.PI * gap / periods[k]));
            return spectrum > 1 ? spectrum : 1;
        }

        /** Of each period and, last, of no rhythm, relative to the largest. The waves have Zellner's prior, with g = d. */
        double[] likelihoods() {
            double g = cells.freedom;
            double[] L = new double[periods.length + 1];
            double penalty = members.size() * Math.log1p(g);
            double peak = 0;
            for (int k = 0; k < periods.length; k++) {
                double log = -freedom / redness / 2 * Math.log(1 - explained[k] / squares * g / (1 + g)) - penalty;
                L[k] = Double.isNaN(log) ? Double.NEGATIVE_INFINITY : log;
                peak = Math.max(peak, L[k]);
            }
            for (int k = 0; k < L.length; k++) {
                L[k] = Math.exp(L[k] - peak);
            }
            return L;
        }

        List<Rhythm> rhythms(double[] prior, int usual, double refuting) {
            double[] L = likelihoods();
            int best = usual;
            for (int k = 0; k < periods.length; k++) {
                best = prior[k] * L[k] > prior[best] * L[best] ? k : best;
            }
            int chosen = L[best] > refuting * L[usual] ? best : usual;
            double total = 0;
            double doubt = 0;
            for (int k = 0; k < periods.length; k++) {
                total += prior[k] * L[k];
                doubt += prior[k] * L[k] * (periods[k] - periods[chosen]) * (periods[k] - periods[chosen]);
            }
            double left = freedom - 2 * members.size();
            double noise = left > 0 ? redness * Math.max(0, squares - explained[chosen]) / left : Double.NaN;
            List<Rhythm> rhythms = new ArrayList<>();
            for (Waves waves : cells.waves.get(chosen)) {
                rhythms.add(rhythm(waves, periods[chosen], doubt / total, noise));
            }
            return rhythms;
        }

        /** Takes the variances of the period and of the noise. */
        Rhythm rhythm(Waves waves, double period, double doubt, double noise) {
            Waves.Fit fit = waves.fit(x);
            double amplitude = Math.hypot(fit.a(), fit.b());
            if (Double.isNaN(amplitude)) {
                return Rhythm.UNKNOWN;
            }
            double angle = Math.atan2(fit.b(), fit.a());
            double phase = period * ((angle / (2 * Math.PI) + 1) % 1);
            double ofPeak =
                    noise * waves.variance(angle + Math.PI / 2) * Math.pow(period / (2 * Math.PI * amplitude), 2);
            // The data fix the peak amid the series, and each cycle from there to the phase adds the period's error.
            double cycles = (middle - phase) / period;
            return new Rhythm(
                    period,
                    phase,
                    Math.sqrt(ofPeak + cycles * cycles * doubt),
                    amplitude,
                    Math.sqrt(noise * waves.variance(angle)));
        }
    }
}
