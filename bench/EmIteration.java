import org.kmrank.bench.Shape;
import org.kmrank.data.TimeCourse;

/** The simulated genes of {@code kmrank bench}, for the programs of bench/gpu. */
final class EmIteration {
    static TimeCourse course(int n, int T, int m, double missing) {
        return new Shape(n, T, m, missing).course(1);
    }
}
