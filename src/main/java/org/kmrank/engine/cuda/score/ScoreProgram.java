package org.kmrank.engine.cuda.score;

import org.kmrank.engine.Components;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Program;

/** The files of {@code kernels/} that compute the score. */
public enum ScoreProgram {
    LIKELIHOOD("likelihood.cu", 128),
    CURVES("curves.cu", 128),
    /** One block takes all steps of a pool, so it is large. */
    MIXTURE("mixture.cu", 512);

    private final String file;
    private final int threads;

    ScoreProgram(String file, int threads) {
        this.file = file;
        this.threads = threads;
    }

    public Program program() {
        return new Program(file, threads)
                .with("FAINT", Components.FAINT)
                .with("LEAST_LOG", Components.LEAST_LOG)
                .with("REDUNDANT", Components.REDUNDANT)
                .with("NEGLIGIBLE", Components.NEGLIGIBLE);
    }

    /** Queues a kernel with a thread for each of so many items. */
    void launch(Gpu gpu, String name, long items, Object... arguments) {
        if (items > 0) {
            Kernel kernel = gpu.kernels.get(program(), name);
            kernel.launch(kernel.blocksFor(items), 1, arguments);
        }
    }
}
