package org.kmrank.score;

import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.multTransB;
import static org.ejml.dense.row.CommonOps_DDRM.transpose;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.mult.VectorVectorMult_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.Workers;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Orthonormal;

/**
 * Turns a question and some shapes into a model for a back end. Samples are scaled by the roots of their weights, the
 * nuisance is projected out, and Z takes a course over the groups to the coordinates z of what is left.
 */
public final class Geometry {
    /** A kernel's levels rise by this factor, from a course that can hardly be seen to one that dwarfs the noise. */
    private static final double LEVEL_RATIO = 4;

    private static final double LOWEST_LEVEL = 0.25;
    private static final double HIGHEST_LEVEL = 256;
    /** A kernel's directions with less than this share of the mean strength are left to the noise, which saves time. */
    private static final double WEAKEST = 0.01;

    /** A shape as a kernel of each noise. */
    public record Kernels(List<Kernel> ofNoises) {}

    /**
     * One noise N. With R'R = Z' N^-1 Z, the directions D = N^-1 Z R^+ have D' N D = I, and a shape K is R K R' along them.
     */
    private record Whitening(Eigensystem excess, DMatrixRMaj R, DMatrixRMaj D) {}

    private final Orthonormal nuisance;
    private final DMatrixRMaj basis;
    private final @Nullable Cohort cohort;
    private final DMatrixRMaj Z;
    private final DMatrixRMaj points;
    private final double[] level;
    private final double[] levels;
    private final List<Whitening> noises;
    private final double[] priorVariances;
    private final Workers workers;

    public Geometry(Measurements genes, Question question, Workers workers) {
        this(genes.design(), genes.weights(), question, genes.design().isCohort(), workers);
    }

    Geometry(Design design, double[] weights, Question question, boolean isCohort, Workers workers) {
        this.workers = workers;
        nuisance = question.nuisance().span(weights);
        points = question.points(design, weights);
        level = question.contrasts() == null ? level(weights) : new double[weights.length];
        levels = levels(design);
        List<Disturbance> disturbances = question.disturbances().stream()
                .map(own -> own.weighted(weights))
                .toList();
        List<double[]> choices = combinations(disturbances);
        // The prior was learned from the residuals, which hold some of each disturbance.
        double[] inResiduals = disturbances.stream()
                .mapToDouble(own -> own.varianceBeyond(design.allButNoise().span(weights)))
                .toArray();
        priorVariances = choices.stream()
                .mapToDouble(choice -> 1 / (1 + Orthonormal.dot(choice, inResiduals)))
                .toArray();
        if (isCohort) {
            cohort = new Cohort(design, weights, question, level, choices, workers);
            Z = cohort.roots().getFirst();
            basis = CommonOps_DDRM.identity(Z.numRows);
            Eigensystem none = new Eigensystem(new double[0], new DMatrixRMaj(Z.numRows, 0));
            noises = cohort.roots().stream()
                    .map(R -> new Whitening(none, R, basis))
                    .toList();
        } else {
            cohort = null;
            List<double[]> groups = weighted(design.groupOfSample().columns(), weights);
            List<List<double[]>> parts =
                    disturbances.stream().map(Disturbance::parts).toList();
            Orthonormal seen = nuisance.beyond(
                    Design.join(groups, parts.stream().flatMap(List::stream).toList()));
            basis = seen.toMatrix();
            Z = seen.coordinates(groups);
            List<DMatrixRMaj> covariances = parts.stream()
                    .map(seen::coordinates)
                    .map(columns -> multTransB(columns, columns, null))
                    .toList();
            noises = workers.map(choices, choice -> whitening(choice, covariances));
        }
    }

    /** The weights that make a gene's mean of its weighted values. */
    static double[] level(double[] weights) {
        double total = Arrays.stream(weights).sum();
        return Arrays.stream(weights).map(weight -> Math.sqrt(weight) / total).toArray();
    }

    /** Replicates and long series show a fainter course, and replicates leave no doubt that a strong one is not noise. */
    static double[] levels(Design design) {
        double lowest = LOWEST_LEVEL
                * Math.min(1, 2.0 * design.groups().size() / design.size())
                * Math.min(1, (double) Design.MANY_TIMES / design.sampling().timeCount());
        double highest = HIGHEST_LEVEL * (design.isReplicated() ? 2 : 1);
        return DoubleStream.iterate(lowest, c -> c <= highest, c -> c * LEVEL_RATIO)
                .toArray();
    }

    static List<double[]> weighted(List<double[]> columns, double[] weights) {
        return columns.stream()
                .map(column -> {
                    double[] scaled = new double[column.length];
                    for (int s = 0; s < scaled.length; s++) {
                        scaled[s] = column[s] * Math.sqrt(weights[s]);
                    }
                    return scaled;
                })
                .toList();
    }

    /** Every choice of a level for each disturbance, starting with white noise. */
    private static List<double[]> combinations(List<Disturbance> disturbances) {
        List<double[]> choices = List.of(new double[0]);
        for (Disturbance disturbance : disturbances) {
            List<double[]> longer = new ArrayList<>();
            for (double[] choice : choices) {
                for (double next : disturbance.levels()) {
                    longer.add(DoubleStream.concat(Arrays.stream(choice), DoubleStream.of(next))
                            .toArray());
                }
            }
            choices = longer;
        }
        return choices;
    }

    private Whitening whitening(double[] choice, List<DMatrixRMaj> covariances) {
        int r = basis.numCols;
        DMatrixRMaj sum = new DMatrixRMaj(r, r);
        for (int j = 0; j < choice.length; j++) {
            CommonOps_DDRM.addEquals(sum, choice[j], covariances.get(j));
        }
        Eigensystem excess = Eigensystem.of(sum).above(0);
        DMatrixRMaj solved = Z.copy();
        if (excess.rank() > 0) {
            CommonOps_DDRM.multAdd(-1, excess.map(k -> k / (1 + k)).toMatrix(), Z, solved);
        }
        Eigensystem seen = Eigensystem.of(multTransA(Z, solved, null)).above(0);
        return new Whitening(
                excess,
                transpose(seen.map(Math::sqrt).scaledVectors(), null),
                mult(solved, seen.map(value -> 1 / Math.sqrt(value)).scaledVectors(), null));
    }

    /** d, for a gene that lacks no cell. */
    public int freedom() {
        return nuisance.length() - nuisance.rank();
    }

    /** In how many directions a course over the groups can still be seen. */
    public int groupFreedom() {
        return noises.getFirst().R.numRows;
    }

    Orthonormal nuisance() {
        return nuisance;
    }

    /** Z K Z'. */
    DMatrixRMaj toCoordinates(DMatrixRMaj K) {
        return multTransB(mult(Z, K, null), Z, null);
    }

    /** The K that has this Z K Z'. */
    DMatrixRMaj toGroups(DMatrixRMaj covariance) {
        DMatrixRMaj inverse = multTransB(
                Eigensystem.of(multTransA(Z, Z, null))
                        .above(0)
                        .map(value -> 1 / value)
                        .toMatrix(),
                Z,
                null);
        return multTransB(mult(inverse, covariance, null), inverse, null);
    }

    public List<Kernels> kernels(List<Shape> shapes) {
        return workers.map(shapes, shape -> {
            // A mean eigenvalue of 1 over the d directions makes a level the ratio of signal to noise.
            DMatrixRMaj R = noises.getFirst().R;
            double trace = VectorVectorMult_DDRM.innerProd(mult(R, shape.covariance(), null), R);
            DMatrixRMaj K = shape.covariance().copy();
            CommonOps_DDRM.scale(trace > 1e-9 * CommonOps_DDRM.trace(K) ? freedom() / trace : 0, K);
            return new Kernels(noises.stream()
                    .map(noise -> kernel(K, shape.isSignal(), noise))
                    .toList());
        });
    }

    /**
     * With R K R' = U diag(k) U' and O the points, H = O K R' U. At the level c, the curve has the posterior mean
     * H diag(f / k) y and the covariance c O K O' - H diag(c f / k) H'.
     */
    private Kernel kernel(DMatrixRMaj K, boolean isSignal, Whitening noise) {
        // Products of rows with rows would wait on each sum, so transposes are written out.
        DMatrixRMaj RK = mult(noise.R, K, null);
        Eigensystem all =
                Eigensystem.of(mult(RK, transpose(noise.R, null), null)).above(0);
        DMatrixRMaj H = multTransA(all.vectors(), mult(RK, transpose(points, null), null), null);
        double[][] O = points.get2DData();
        double[][] OK = mult(points, K, null).get2DData();
        int T = O.length;
        DMatrixRMaj variances = new DMatrixRMaj(levels.length, T);
        DMatrixRMaj covariances = new DMatrixRMaj(levels.length, T);
        for (int l = 0; l < levels.length; l++) {
            double c = levels[l];
            for (int t = 0; t < T; t++) {
                variances.set(l, t, c * Orthonormal.dot(OK[t], O[t]));
                covariances.set(l, t, c * Orthonormal.dot(OK[t], O[0]));
            }
            for (int i = 0; i < all.rank(); i++) {
                double share = c * c / (1 + c * all.values()[i]);
                for (int t = 0; t < T; t++) {
                    double learned = share * H.data[i * T + t];
                    variances.data[l * T + t] -= learned * H.data[i * T + t];
                    covariances.data[l * T + t] -= learned * H.data[i * T];
                }
            }
        }
        Eigensystem kept = all.first(all.above(WEAKEST).rank());
        H.reshape(kept.rank(), T, true);
        CommonOps_DDRM.divideRows(kept.values(), H);
        return new Kernel(
                mult(noise.D, kept.vectors(), null),
                kept.values(),
                levels,
                isSignal,
                new Readout(H, variances, covariances));
    }

    public CourseModel model(List<Kernels> kernels, double priorFreedom) {
        return new CourseModel(
                cohort == null ? nuisance.toMatrix() : new DMatrixRMaj(0, 0),
                basis,
                priorFreedom,
                IntStream.range(0, noises.size())
                        .mapToObj(j -> new Noise(
                                noises.get(j).excess.vectors(),
                                noises.get(j).excess.values(),
                                priorVariances[j],
                                kernels.stream().map(of -> of.ofNoises.get(j)).toList()))
                        .toList(),
                level,
                cohort);
    }
}
