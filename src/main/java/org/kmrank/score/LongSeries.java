package org.kmrank.score;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrix2x2;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.Solver;
import org.kmrank.model.Fit;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Ranks;

/**
 * The model of whether a gene depends on time, for a series too long for matrices of times by times. Each kernel is a
 * small state space model, so a {@link Kalman} filter gives the same likelihoods and curves in linear time.
 */
public final class LongSeries implements Solver {
    /** Each kernel is otherwise decomposed as a matrix of times by times, which takes minutes at this size. */
    public static final int MOST_TIMES_OF_MATRICES = 1000;

    private static final long BREAK_EVEN = 20;

    /** For each sample, the transition from the one before, and the state's variance at a level of 1. */
    record Chain(DMatrix2x2[] steps, double[] variances) {}

    /** A kernel, with its filter at each level for the genes that lack no cell. */
    private record Prepared(Chain chain, Map<Double, Kalman> filters) {}

    private final Sampling sampling;
    private final double[] roots;
    private final double[] level;
    private final Orthonormal nuisance;
    private final List<double[]> levels;
    private final Chain none;
    private final Kalman flat;
    private final List<Kernel> ofTime;
    private final List<Kernel> ofShortResponses;

    /** A kernel is known by its vectors, which are none. */
    private final IdentityHashMap<DMatrixRMaj, Prepared> prepared = new IdentityHashMap<>();

    /**
     * Whether filters serve these genes better than matrices do. Those cost the cube of the times to make, but far less
     * for each gene, above all where it lacks cells and the subjects or batches are many.
     */
    public static boolean suits(Sampling sampling, int genes) {
        long T = sampling.timeCount();
        if (T > MOST_TIMES_OF_MATRICES || T <= Design.MANY_TIMES) {
            return T > MOST_TIMES_OF_MATRICES;
        }
        Design design = new Design(sampling);
        return !design.isCohort()
                && T * T > BREAK_EVEN * genes * design.levels().rank();
    }

    public LongSeries(Measurements genes) {
        this(genes.design(), genes.weights(), genes.groupsOfShortResponses());
    }

    LongSeries(Design design, double[] weights, int[] shortResponses) {
        sampling = design.sampling();
        roots = Arrays.stream(weights).map(Math::sqrt).toArray();
        level = Geometry.level(weights);
        nuisance = design.levels().span(weights);
        DMatrixRMaj columns = nuisance.toMatrix();
        levels = IntStream.range(0, columns.numCols)
                .mapToObj(j -> CommonOps_DDRM.extractColumn(columns, j, null).data)
                .toList();
        TimeKernels time = new TimeKernels(sampling);
        none = chain(time.pulse(-1));
        flat = new Kalman(this, none, 0, roots);
        double[] ladder = Geometry.levels(design);
        ofTime = time.courses(design.hasReplicates()).stream()
                .map(course -> kernel(course, ladder))
                .toList();
        ofShortResponses = Arrays.stream(shortResponses)
                .mapToObj(t -> kernel(time.pulse(t), ladder))
                .toList();
    }

    private Chain chain(Markov course) {
        DMatrix2x2[] steps = new DMatrix2x2[roots.length];
        Map<Double, DMatrix2x2> ofGaps = new HashMap<>();
        Arrays.setAll(
                steps,
                s -> ofGaps.computeIfAbsent(
                        course.clock()[sampling.timeIndex(s)] - course.clock()[sampling.timeIndex(Math.max(0, s - 1))],
                        course.transition()::apply));
        double[] variances = new double[roots.length];
        Arrays.setAll(variances, s -> course.variance().applyAsDouble(sampling.timeIndex(s)));
        return new Chain(steps, variances);
    }

    private Kernel kernel(Markov course, double[] ladder) {
        Chain chain = chain(course);
        // A mean eigenvalue of 1 over the d directions makes a level the ratio of signal to noise.
        double total = IntStream.range(0, roots.length)
                .mapToDouble(s -> roots[s] * roots[s] * chain.variances[s])
                .sum();
        double trace = total
                - levels.stream().mapToDouble(column -> variance(chain, column)).sum();
        Arrays.setAll(chain.variances, s -> trace > 1e-9 * total ? chain.variances[s] * freedom() / trace : 0);
        DMatrixRMaj points = new DMatrixRMaj(ladder.length, sampling.timeCount());
        Kernel kernel =
                new Kernel(new DMatrixRMaj(1, 0), new double[0], ladder, true, new Readout(points, points, points));
        Map<Double, Kalman> filters = new HashMap<>();
        Arrays.stream(ladder).forEach(c -> filters.put(c, new Kalman(this, chain, c, roots)));
        prepared.put(kernel.vectors(), new Prepared(chain, filters));
        return kernel;
    }

    /** Of the product of a course with a column. */
    private double variance(Chain chain, double[] column) {
        double variance = 0;
        // The covariance of the state with that product so far.
        double first = 0;
        double second = 0;
        for (int s = 0; s < column.length; s++) {
            DMatrix2x2 A = chain.steps[s];
            double y = roots[s] * column[s];
            double carried = A.a11 * first + A.a12 * second;
            second = A.a21 * first + A.a22 * second;
            first = carried + y * chain.variances[s];
            variance += y * (carried + first);
        }
        return variance;
    }

    /** Functions of time alone, which a test may use. */
    public CourseModel ofTime(double priorFreedom) {
        return model(ofTime, priorFreedom);
    }

    /** The same with the short responses. */
    public CourseModel ofCurves(double priorFreedom) {
        return model(Design.join(ofTime, ofShortResponses), priorFreedom);
    }

    private CourseModel model(List<Kernel> kernels, double priorFreedom) {
        Noise white = new Noise(new DMatrixRMaj(1, 0), new double[0], 1, kernels);
        return new CourseModel(new DMatrixRMaj(0, 0), new DMatrixRMaj(0, 1), priorFreedom, List.of(white), level, this);
    }

    public Orthonormal nuisance() {
        return nuisance;
    }

    Sampling sampling() {
        return sampling;
    }

    /** Of the samples' weights. */
    double[] roots() {
        return roots;
    }

    /** The weights of a gene's level. */
    double[] level() {
        return level;
    }

    /** The nuisance, column by column. */
    List<double[]> levels() {
        return levels;
    }

    @Override
    public int freedom() {
        return roots.length - nuisance.rank();
    }

    @Override
    public Gene[] solve(double[] values, int noises) {
        double[] x = HostScorer.filled(values);
        int seen = (int)
                Arrays.stream(values).filter(value -> !Double.isNaN(value)).count();
        boolean isComplete = seen == x.length;
        double faint = HostScorer.faint(x);
        Kalman white = isComplete ? flat : new Kalman(this, none, 0, values);
        return new Gene[] {
            new Gene() {
                @Override
                public int freedom() {
                    return seen - white.nuisanceRank();
                }

                @Override
                public double leastSquares() {
                    return faint;
                }

                @Override
                public Fit flat() {
                    return white.fit(x, faint);
                }

                @Override
                public IntFunction<Fit> fits(Kernel kernel) {
                    Prepared own = prepared(kernel);
                    return l -> {
                        double c = kernel.levels()[l];
                        return (isComplete
                                        ? Objects.requireNonNull(own.filters.get(c))
                                        : new Kalman(LongSeries.this, own.chain, c, values))
                                .fit(x, faint);
                    };
                }
            }
        };
    }

    private Prepared prepared(Kernel kernel) {
        return Objects.requireNonNull(prepared.get(kernel.vectors()));
    }

    /**
     * The basis is one random direction, which gives the samples a new order and new signs. Over so many samples, no sum
     * can tell that from a rotation.
     */
    @Override
    public Gene turn(double[] values, DMatrixRMaj basis, double squares) {
        double[] residual = nuisance.residual(HostScorer.filled(values));
        int[] order = Ranks.descending(Arrays.stream(basis.data).map(Math::abs).toArray());
        double[] x = new double[residual.length];
        Arrays.setAll(x, s -> Math.signum(basis.data[s]) * residual[order[s]]);
        nuisance.removeFrom(x);
        double scale = Math.sqrt(squares) / Math.sqrt(dot(x, x) + Double.MIN_NORMAL);
        Arrays.setAll(x, s -> scale * x[s]);
        return solve(x, 1)[0];
    }

    @Override
    public double[] draw(int noise, RandomGenerator random) {
        double[] x = new double[roots.length];
        Arrays.setAll(x, _ -> random.nextGaussian());
        return x;
    }

    /** The filter's innovations give the course and its noise together, so this replaces a white x. */
    @Override
    public void addCourse(double[] x, int noise, Kernel kernel, double c, RandomGenerator random) {
        Objects.requireNonNull(prepared(kernel).filters.get(c)).colour(x);
    }
}
