package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendContract;
import org.kmrank.engine.HardPairs;
import org.kmrank.engine.Problem;
import org.kmrank.engine.cuda.StandIns.Dial;
import org.kmrank.engine.cuda.em.Hankel;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.engine.cuda.runtime.KernelCompiler;

/** The suite can fail: one of its cases passes with the kernels as they are, and not with any of these faults. */
class BrokenKernelTest {
    private static void runCase(UnaryOperator<String> sources) {
        try (Backend backend = StandIns.open(sources)) {
            new BackendContract() {
                @Override
                protected Backend backend() {
                    return backend;
                }
            }.bothInnovationsEqualTheReference(64, 17, 8, 2, 1, 0.05);
        }
    }

    @SuppressWarnings("JUnitMethodInvoked") // The suite is what is under test.
    private static void runScoreCases(UnaryOperator<String> sources) {
        try (Backend backend = StandIns.open(sources)) {
            BackendContract suite = new BackendContract() {
                @Override
                protected Backend backend() {
                    return backend;
                }
            };
            suite.evidenceAndCurvesEqualKriging(9, 0.25, false, 4);
            suite.weightsAreLearnedByEmFromEachPoolOfSets();
            suite.aRotatedSetIsWeighedAsTheRotatedGenesAndGramsAreTheirDefinition();
        }
    }

    private static UnaryOperator<String> changed(String file, String right, String wrong) {
        assertThat(KernelCompiler.packedSource(file)).containsOnlyOnce(right);
        // Skips here, outside the expectation of a failure, if the stand-ins can't be built.
        StandIns.environment();
        return name -> name.equals(file)
                ? KernelCompiler.packedSource(name).replace(right, wrong)
                : KernelCompiler.packedSource(name);
    }

    @Test
    void theKernelsAsTheyArePass() {
        runCase(KernelCompiler::packedSource);
        runPairs(KernelCompiler::packedSource);
        runScoreCases(KernelCompiler::packedSource);
    }

    @ParameterizedTest
    @CsvSource({"column[i] -= share, column[i] -= 0.999 * share", "oldY + tangent * oldX, 0.999 * oldY + tangent * oldX"
    })
    void wrongHankelValuesFail(String right, String wrong) {
        Problem problem = Problem.draw(20, 2, Sampling.even(7), 0, new Random(1));
        Consumer<UnaryOperator<String>> run = sources -> {
            try (Backend backend = StandIns.open(sources)) {
                CudaContract.assertHankelAsOnCpu(
                        backend, problem, Collections.nCopies(Hankel.MANY, problem.allGenes()), 1);
            }
        };
        UnaryOperator<String> sources = changed("hankel.cu", right, wrong);

        run.accept(KernelCompiler::packedSource);
        assertThatThrownBy(() -> run.accept(sources)).isInstanceOf(AssertionError.class);
    }

    /** One fault for each kernel. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "likelihood.cu | counts[gene] = count                 | counts[gene] = count / 2",
                "likelihood.cu | isnan(value) ? 0 : value             | isnan(value) ? 1e-3 : value",
                "likelihood.cu | gene.z(j) *= factor                  | gene.z(j) *= 1",
                "likelihood.cu | logDeterminant += log(D)             | logDeterminant = log(D)",
                "likelihood.cu | + gene.index] = L                    | + gene.index] = L * L",
                "likelihood.cu | gene.q(model.noiseOf(c)) - gene.q(c) | gene.squares() - gene.q(c)",
                "likelihood.cu | weights[gene.index] / gene.squares() | weights[gene.index]",
                "curves.cu     | y += model.v                         | y -= model.v",
                "curves.cu     | h -= gene.factor                     | h += gene.factor",
                "curves.cu     | moments.mean * moments.start         | moments.mean * moments.mean",
                "mixture.cu    | step < steps                         | step <= steps",
                "mixture.cu    | starts[mixture + step] <= place      | starts[mixture + step] < place"
            })
    void aWrongScoreFails(String file, String right, String wrong) {
        UnaryOperator<String> sources = changed(file, right, wrong);

        assertThatThrownBy(() -> runScoreCases(sources)).isInstanceOf(AssertionError.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "smooth.cu     | multiply(P, transposed(K), C)         | multiply(P, K, C)",
                "absent.cu     | cell < length                         | cell < length - 1",
                "incomplete.cu | course.timeOfSample[s] + 1            | course.timeOfSample[s]",
                "genes.cu      | explained += sum                      | explained += 1.000001 * sum",
                "ascend.cu     | 2.0 / job.T                           | 1.0 / job.T",
                "dense.cu      | 2 * log(L)                            | log(L)"
            })
    void wrongArithmeticFails(String file, String right, String wrong) {
        UnaryOperator<String> sources = changed(file, right, wrong);

        assertThatThrownBy(() -> runCase(sources)).isInstanceOf(AssertionError.class);
    }

    private static void runPairs(UnaryOperator<String> sources) {
        try (Backend backend = StandIns.open(sources)) {
            BackendContract contract = new BackendContract() {
                @Override
                protected Backend backend() {
                    return backend;
                }
            };
            contract.theScreenLosesNoPairThatReachesTheFloor(HardPairs.PLAIN);
            contract.theScreenLosesNoPairThatReachesTheFloor(HardPairs.LARGEST_FIXED_DRIFT);
        }
    }

    /** A fault of each kernel, and each screen without its margin. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "keep = kept;                            | keep = 0.99 * kept;",
                "pairs.source + 1], share                | pairs.source + 1] * 0, share",
                "pairs.source + 1];                      | pairs.source + 1] * 0;",
                "exponent += power;                      | exponent += power + 1;",
                "i / WIDE * WARP * WIDE + i % WIDE       | i"
            })
    void aScreenThatLosesPairsFails(String right, String wrong) {
        UnaryOperator<String> sources = changed("pairs.cu", right, wrong);

        assertThatThrownBy(() -> runPairs(sources)).isInstanceOf(AssertionError.class);
    }

    /** A sum over the block without its barrier. It is right as long as thread 0, which stores it, runs last. */
    @Test
    void aRaceFailsInOneOrder() {
        UnaryOperator<String> sources = changed(
                "genes.cu",
                "deviance = blockSum(deviance);",
                "deviance = warpSum(deviance); if (threadIdx.x % WARP == 0) sumOfWarp[threadIdx.x / WARP] = deviance;"
                        + " deviance = 0; for (int warp = 0; warp < WARPS; warp++) deviance += sumOfWarp[warp];");

        Dial.REVERSE.during(1, () -> runCase(sources));
        assertThatThrownBy(() -> runCase(sources)).isInstanceOf(AssertionError.class);
    }

    @Test
    void anAccessOutOfBoundsFaults() {
        UnaryOperator<String> sources = changed("gather.cu", "member >= ld", "member > ld");

        assertThatThrownBy(() -> runCase(sources))
                .isInstanceOf(CudaCallException.class)
                .hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");
    }

    @Test
    void aBarrierThatSomeThreadsSkipFaults() {
        UnaryOperator<String> sources =
                changed("maximise.cu", "if (job.isFinished()) return;", "if (threadIdx.x == 40) return;");

        assertThatThrownBy(() -> runCase(sources)).isInstanceOf(CudaCallException.class);
    }

    @Test
    void aKernelThatDoesNotCompileIsNamed() {
        UnaryOperator<String> sources = changed("gather.cu", "all.squares", "all.cubes");

        assertThatThrownBy(() -> runCase(sources))
                .isInstanceOf(CudaCallException.class)
                .hasMessageContainingAll("nvrtcCompileProgram", "gather.cu", "cubes");
    }
}
