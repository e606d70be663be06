package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.engine.Backend;
import org.kmrank.engine.cuda.StandIns.Dial;

/**
 * The real Java code and the real kernels on the stand-ins, with the threads in both orders. The first pass has so small a
 * card that each array is an allocation between guards. In the second, arrays share blocks as on a large card.
 */
@ParameterizedClass(name = "reverse order: {0}")
@ValueSource(booleans = {false, true})
class StandInContractTest extends CudaContract {
    @Parameter
    boolean isReversed;

    private Backend backend;
    private long usualMemory;

    @BeforeEach
    void open() {
        backend = StandIns.open();
        Dial.REVERSE.set(isReversed ? 1 : 0);
        usualMemory = Dial.MEMORY_BYTES.get();
        Dial.MEMORY_BYTES.set(isReversed ? 2 * usualMemory : usualMemory);
    }

    @AfterEach
    void closeAndLeaveNothing() {
        if (backend != null) {
            long leftByWorkspaces = Dial.BYTES_IN_USE.get();
            backend.close();
            Dial.REVERSE.set(0);
            Dial.MEMORY_BYTES.set(usualMemory);
            assertThat(leftByWorkspaces).isZero();
            assertThat(Dial.HANDLES_IN_USE.get()).isZero();
        }
    }

    @Override
    protected Backend backend() {
        return backend;
    }
}
