package org.kmrank.api;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.Backend;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.model.Fit;

/** What a card may do at one kind of call. */
enum Fault {
    FAILS(x -> x),
    SLIGHTLY_WRONG(x -> x * 1.0001 + 1e-4),
    /** Only the last number of an answer. */
    ONE_NAN(x -> Double.NaN),
    /** A scan keeps nothing once it has a floor. */
    LEAVES_OUT(x -> x);

    @SuppressWarnings("ImmutableEnumChecker")
    private final DoubleUnaryOperator change;

    Fault(DoubleUnaryOperator change) {
        this.change = change;
    }

    /** The back end, with this fault at every call of that name, as in "Workspace.fit". */
    Backend in(Backend backend, String call) {
        return (Backend) proxy(Backend.class, backend, call);
    }

    private Object proxy(Class<?> type, Object target, String call) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            Object answer;
            boolean isHit = call.equals(type.getSimpleName() + "." + method.getName());
            try {
                answer = method.invoke(target, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
            if (isHit && this == FAILS) {
                throw new CudaCallException("cuStreamSynchronize", "CUDA_ERROR_LAUNCH_FAILED");
            }
            if (isHit && this == LEAVES_OUT) {
                return Double.isFinite((double) arguments[1]) ? List.of() : answer;
            }
            return answer instanceof AutoCloseable
                    ? proxy(method.getReturnType(), answer, call)
                    : isHit ? spoiled(answer) : answer;
        });
    }

    private Object spoiled(Object answer) {
        switch (answer) {
            case List<?> parts -> {
                return IntStream.range(0, parts.size())
                        .mapToObj(i -> i < firstSpoiled(parts.size()) ? parts.get(i) : spoiled(parts.get(i)))
                        .toList();
            }
            case Hit hit -> {
                return new Hit(hit.source(), hit.target(), change.applyAsDouble(hit.statistic()));
            }
            case double[] numbers ->
                IntStream.range(firstSpoiled(numbers.length), numbers.length)
                        .forEach(i -> numbers[i] = change.applyAsDouble(numbers[i]));
            case DMatrixRMaj matrix -> spoiled(matrix.data);
            case Fit fit -> spoiled(fit.states());
            case Evidence evidence -> spoiled(evidence.logOdds());
            case Curves curves -> spoiled(curves.variances());
            default -> throw new AssertionError(answer);
        }
        return answer;
    }

    private int firstSpoiled(int count) {
        return this == ONE_NAN ? Math.max(0, count - 1) : 0;
    }
}
