package org.kmrank.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.Likelihoods.Mixture;
import org.kmrank.score.Geometry;
import org.kmrank.score.Measurements;
import org.kmrank.score.Question;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.score.Shape;
import org.kmrank.score.TimeKernels;

/** What every back end's score must do. The oracle is {@link Kriging}, which knows of no basis, filter or missing cell. */
abstract class ScoreContract {
    private static final int TIMES = 5;
    private static final double[] DISTURBED = {0, 3};

    /** The back end under test, which the subclass opens and closes. */
    protected abstract Backend backend();

    /** Genes in two batches, under two kernels, with or without a disturbance. */
    private final class Case {
        final Measurements genes;
        final ScoreTable table;
        final CourseModel model;
        /** For each gene and component. */
        final List<List<Kriging>> oracle = new ArrayList<>();

        final List<Double> priorVariances = new ArrayList<>();
        final List<Integer> noiseOf = new ArrayList<>();

        Case(int n, double missing, boolean isDisturbed, double priorFreedom) {
            this(n, 3, missing, isDisturbed, priorFreedom);
        }

        Case(int n, int replicates, double missing, boolean isDisturbed, double priorFreedom) {
            Random random = new Random(n);
            int S = replicates * TIMES - 1;
            Sampling sampling = Sampling.of(IntStream.range(0, S)
                    .mapToObj(s -> new Sample("", Math.floorDiv(s, replicates), "", "", List.of("b" + s % 2)))
                    .toList());
            double[] values = new double[n * S];
            Arrays.setAll(
                    values,
                    cell -> cell % S > 1 && random.nextDouble() < missing
                            ? Double.NaN
                            : random.nextGaussian() + cell / S % 3 * Math.sin(sampling.timeIndex(cell % S)));
            Workers workers = new Workers(1);
            List<String> ids =
                    IntStream.range(0, n).mapToObj(gene -> "g" + gene).toList();
            genes = new Measurements(new TimeCourse(ids, sampling, values), Transform.NONE, backend(), workers);
            assertThat(genes.weights()).containsOnly(1);
            table = genes.table(genes.observed());

            RealMatrix X = columns(genes.design().batchLevels().subList(0, 2));
            RealMatrix Z = columns(genes.design().groupOfSample().columns());
            List<double[]> disturbance =
                    List.of(random.doubles(S).toArray(), random.doubles(S).toArray());
            // With a disturbance the curve is read as contrasts, as in a comparison.
            RealMatrix O = MatrixUtils.createRealIdentityMatrix(TIMES).scalarAdd(isDisturbed ? -1.0 / TIMES : 0);
            RealMatrix L = new Array2DRowRealMatrix(TIMES, S)
                    .scalarAdd(isDisturbed ? 0 : 1.0 / S)
                    .multiply(X);
            Question question = new Question(
                    genes.design().levels(),
                    isDisturbed ? List.of(new Disturbance(disturbance, DISTURBED)) : List.of(),
                    isDisturbed ? new DMatrixRMaj(O.getData()) : null);
            TimeKernels time = new TimeKernels(sampling);
            List<DMatrixRMaj> shapes = List.of(time.brief(), time.any());
            Geometry geometry = new Geometry(genes, question, workers);
            model = geometry.model(
                    geometry.kernels(shapes.stream().map(Shape::signal).toList()), priorFreedom);

            RealMatrix I = MatrixUtils.createRealIdentityMatrix(S);
            RealMatrix free = I.subtract(
                    X.multiply(MatrixUtils.inverse(X.transposeMultiply(X))).multiplyTransposed(X));
            IntStream.range(0, n).forEach(_ -> oracle.add(new ArrayList<>()));
            for (int j = 0; j < model.noises().size(); j++) {
                RealMatrix N = I.add(columns(disturbance)
                        .multiplyTransposed(columns(disturbance))
                        .scalarMultiply(DISTURBED[j]));
                List<RealMatrix> kernels = new ArrayList<>(List.of(new Array2DRowRealMatrix(TIMES, TIMES)));
                for (DMatrixRMaj shape : shapes) {
                    RealMatrix K = MatrixUtils.createRealMatrix(shape.get2DData());
                    double scale = (S - 2)
                            / free.multiply(Z).multiply(K).multiplyTransposed(Z).getTrace();
                    for (double level :
                            model.noises().get(j).kernels().getFirst().levels()) {
                        kernels.add(K.scalarMultiply(level * scale));
                    }
                }
                int noise = noiseOf.size();
                for (RealMatrix K : kernels) {
                    noiseOf.add(noise);
                    priorVariances.add(model.noises().get(j).priorVariance());
                    for (int gene = 0; gene < n; gene++) {
                        oracle.get(gene).add(Kriging.of(row(gene), X, Z, K, N, L, O));
                    }
                }
            }
        }

        double[] row(int gene) {
            return Arrays.copyOfRange(table.values(), gene * table.width(), (gene + 1) * table.width());
        }

        double squares(int gene, int c) {
            return model.priorFreedom() * priorVariances.get(c)
                    + oracle.get(gene).get(c).q();
        }

        /** Each weight times its likelihood, with a sum of 1. */
        double[] posterior(int gene, double[] weights) {
            double[] masses = new double[weights.length];
            double nu = model.priorFreedom();
            for (int c = 0; c < masses.length; c++) {
                Kriging own = oracle.get(gene).get(c);
                masses[c] = weights[c]
                        * Math.exp(-own.logDeterminant() / 2)
                        * Math.pow(priorVariances.get(c), nu / 2)
                        * Math.pow(squares(gene, c), -(own.freedom() + nu) / 2);
            }
            double total = Arrays.stream(masses).sum();
            return Arrays.stream(masses).map(mass -> mass / total).toArray();
        }

        double[] randomWeights() {
            return new Random(1).doubles(noiseOf.size(), 0.01, 1).toArray();
        }

        double mean(int gene, double[] weights, IntToDoubleFunction figure) {
            double[] posterior = posterior(gene, weights);
            return IntStream.range(0, weights.length)
                    .mapToDouble(c -> posterior[c] * figure.applyAsDouble(c))
                    .sum();
        }

        GeneSet all() {
            return new GeneSet(model, genes.rows());
        }
    }

    private static RealMatrix columns(List<double[]> columns) {
        return MatrixUtils.createRealMatrix(columns.toArray(double[][]::new)).transpose();
    }

    @ParameterizedTest
    @CsvSource({"1, 0, false, 0", "5, 0, true, 3", "9, 0.25, false, 4", "17, 0.2, true, 5.5", "125, 0.02, true, 0"})
    public void evidenceAndCurvesEqualKriging(int n, double missing, boolean isDisturbed, double priorFreedom) {
        assertKriging(new Case(n, missing, isDisturbed, priorFreedom), missing);
    }

    @Test
    public void genesThatLackTensOfCellsEqualKriging() {
        assertKriging(new Case(110, 8, 0.5, false, 2), 0.5);
    }

    private void assertKriging(Case given, double missing) {
        int n = given.genes.geneCount();
        double priorFreedom = given.model.priorFreedom();
        double[] weights = given.randomWeights();
        // The variances are exact for one level of each kernel or, with missing cells, of a single kernel.
        int levels = given.model.noises().getFirst().kernels().getFirst().levels().length;
        int last = weights.length - levels + 2;
        IntPredicate isKept = missing > 0
                ? c -> c == 0 || c == last
                : c -> c == given.noiseOf.get(c) || (c - given.noiseOf.get(c)) % levels == 3;
        double[] fewer = IntStream.range(0, weights.length)
                .mapToDouble(c -> isKept.test(c) ? weights[c] : 1e-200)
                .toArray();
        try (GeneScorer scorer = backend().load(given.table)) {
            Evidence evidence = scorer.evidence(List.of(given.all()), weights).getFirst();
            Curves curves = scorer.curves(given.all(), weights);
            Curves ofFewer = scorer.curves(given.all(), fewer);

            for (int row = 0; row < n; row++) {
                int gene = row;
                List<Kriging> oracle = given.oracle.get(gene);
                int d = oracle.getFirst().freedom();
                double ofNull = given.mean(gene, weights, c -> c == given.noiseOf.get(c) ? 1 : 0);
                assertThat(evidence.freedom()[gene]).isEqualTo(d);
                assertClose("odds", Math.exp(evidence.logOdds()[gene]), (1 - ofNull) / ofNull, 1e-6);
                assertClose(
                        "signal",
                        evidence.signal()[gene] * d,
                        given.mean(
                                gene,
                                weights,
                                c -> oracle.get(given.noiseOf.get(c)).q()
                                        - oracle.get(c).q()),
                        1e-7);
                assertClose(
                        "noise",
                        evidence.noise()[gene] * (d + priorFreedom),
                        given.mean(gene, weights, c -> given.squares(gene, c)),
                        1e-7);
                assertClose(
                        "curve",
                        row(curves.means(), gene),
                        overTimes(t ->
                                given.mean(gene, weights, c -> oracle.get(c).mean()[t])),
                        1e-5);
                assertClose(
                        "variances",
                        row(ofFewer.variances(), gene),
                        overTimes(t -> covariance(given, gene, fewer, t, t)),
                        1e-4);
                assertClose(
                        "covariances",
                        row(ofFewer.covariances(), gene),
                        overTimes(t -> covariance(given, gene, fewer, t, 0)),
                        1e-4);
            }
        }
    }

    private static double covariance(Case given, int gene, double[] weights, int t, int u) {
        List<Kriging> oracle = given.oracle.get(gene);
        double freedom = oracle.getFirst().freedom() + given.model.priorFreedom() - 2;
        return given.mean(
                        gene,
                        weights,
                        c -> given.squares(gene, c)
                                        / freedom
                                        * oracle.get(c).covariance().getEntry(t, u)
                                + oracle.get(c).mean()[t] * oracle.get(c).mean()[u])
                - given.mean(gene, weights, c -> oracle.get(c).mean()[t])
                        * given.mean(gene, weights, c -> oracle.get(c).mean()[u]);
    }

    private static double[] row(DMatrixRMaj matrix, int row) {
        return matrix.get2DData()[row];
    }

    private static double[] overTimes(IntToDoubleFunction figure) {
        return IntStream.range(0, TIMES).mapToDouble(figure).toArray();
    }

    @Test
    public void weightsAreLearnedByEmFromEachPoolOfSets() {
        Case given = new Case(131, 0.05, false, 3);
        double[] imagined = given.randomWeights();
        int[] first = IntStream.range(0, 122).toArray();
        int[] second = IntStream.range(122, 131).toArray();
        try (GeneScorer scorer = backend().load(given.table);
                Likelihoods likelihoods =
                        scorer.weigh(List.of(new GeneSet(given.model, first), new GeneSet(given.model, second)))) {
            List<double[]> learned = likelihoods.learn(List.of(new int[] {0, 1}, new int[] {1}), imagined, 3);

            assertClose("both", learned.get(0), learn(given, given.genes.rows(), imagined), 1e-7);
            assertClose("second", learned.get(1), learn(given, second, imagined), 1e-7);
            double[] white = new double[imagined.length];
            white[0] = imagined[0];
            List<double[]> sums = likelihoods.mix(List.of(new Mixture(0, white), new Mixture(0, imagined)));
            for (int gene : first) {
                assertClose("mixture", sums.get(0)[gene] / sums.get(1)[gene], given.posterior(gene, imagined)[0], 1e-7);
            }
        }
    }

    private static double[] learn(Case given, int[] genes, double[] imagined) {
        double[] weights = imagined;
        double total = genes.length + Arrays.stream(imagined).sum();
        for (int step = 0; step < 3; step++) {
            double[] counts = imagined.clone();
            for (int gene : genes) {
                double[] posterior = given.posterior(gene, weights);
                Arrays.setAll(counts, c -> counts[c] + posterior[c]);
            }
            weights = Arrays.stream(counts).map(count -> count / total).toArray();
        }
        return weights;
    }

    @Test
    public void aRotatedSetIsWeighedAsTheRotatedGenesAndGramsAreTheirDefinition() {
        Case given = new Case(7, 0, false, 3);
        int S = given.table.width();
        SimpleMatrix nuisance = SimpleMatrix.wrap(given.model.nuisance());
        SimpleMatrix free = SimpleMatrix.identity(S).minus(nuisance.mult(nuisance.transpose()));
        // A reflection that keeps the nuisance where it is.
        SimpleMatrix axis = free.mult(SimpleMatrix.random_DDRM(S, 1, -1, 1, new Random(1)));
        SimpleMatrix turn =
                SimpleMatrix.identity(S).minus(axis.mult(axis.transpose()).scale(2 / axis.dot(axis)));
        SimpleMatrix basis = SimpleMatrix.wrap(given.model.basis());
        double[] squares = {1, 2, 3, 40, 5, 6, 7};
        double[] turned = new double[7 * S];
        SimpleMatrix gram = new SimpleMatrix(basis.getNumCols(), basis.getNumCols());
        for (int gene = 0; gene < 7; gene++) {
            SimpleMatrix x = free.mult(new SimpleMatrix(given.row(gene)));
            x = x.divide(x.normF());
            System.arraycopy(turn.mult(x).scale(Math.sqrt(squares[gene])).getDDRM().data, 0, turned, gene * S, S);
            gram = gram.plus(
                    squares[gene], basis.transpose().mult(x).mult(x.transpose()).mult(basis));
        }
        GeneSet round = new GeneSet(
                given.model,
                given.genes.rows(),
                new GeneSet.Rotation(turn.mult(basis).getDDRM(), squares));
        double[] weights = given.randomWeights();

        try (GeneScorer scorer = backend().load(given.table);
                GeneScorer ofTurned = backend().load(new ScoreTable(S, turned))) {
            assertClose(
                    "log odds",
                    scorer.evidence(List.of(round), weights).getFirst().logOdds(),
                    ofTurned.evidence(List.of(given.all()), weights).getFirst().logOdds(),
                    1e-8);
            assertClose(
                    "gram",
                    scorer.grams(List.of(given.all()), List.of(squares)).getFirst().data,
                    gram.getDDRM().data,
                    1e-8);
        }
    }
}
