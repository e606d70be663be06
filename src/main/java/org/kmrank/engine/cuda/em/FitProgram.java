package org.kmrank.engine.cuda.em;

import org.kmrank.engine.AscentRules;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.StartingValues;
import org.kmrank.engine.cuda.runtime.Program;

/** The files of {@code kernels/} that are compiled for each dimension, and the constants that they are given. */
public enum FitProgram {
    MAXIMISE("maximise.cu"),
    ASCEND("ascend.cu"),
    INCOMPLETE("incomplete.cu"),
    GENES("genes.cu"),
    ABSENT("absent.cu"),
    SMOOTH("smooth.cu"),
    DENSE("dense.cu");

    static final int ASCENT_MATRICES_PER_RUNG = 7;
    static final int ASCENT_MATRICES_PER_FIT = 14;

    /** Up to this dimension, a gene's own system fits in a thread's registers. */
    static final int MAX_DIMENSION_IN_REGISTERS = 10;

    private static final int WARP = 32;
    private static final int MAX_MATRIX_THREADS = 256;
    private static final int GENE_THREADS = 128;
    private static final int INCOMPLETE_THREADS = 64;

    private final String file;

    FitProgram(String file) {
        this.file = file;
    }

    public Program of(int m) {
        Program program = new Program(file, threads(m))
                .with("M", m)
                .with("ROUND", Wave.ROUND)
                .with("RUNG_MATRICES", Wave.RUNG_MATRICES)
                .with("WORK_MATRICES", Wave.WORK_MATRICES)
                .with("NOISE_FLOOR", FitSettings.NOISE_FLOOR)
                .with("STATE_NOISE_RIDGE", FitSettings.STATE_NOISE_RIDGE);
        return switch (this) {
            case GENES -> program.with("SPREAD", StartingValues.SPREAD);
            case SMOOTH -> program.with("SETTLED", FitSettings.SETTLED);
            case INCOMPLETE -> program.with("IN_REGISTERS", m <= MAX_DIMENSION_IN_REGISTERS ? 1 : 0);
            case ASCEND ->
                program.with("MATRICES_PER_RUNG", ASCENT_MATRICES_PER_RUNG)
                        .with("MATRICES_PER_FIT", ASCENT_MATRICES_PER_FIT)
                        .with("MAX_STEPS", AscentRules.MAX_STEPS)
                        .with("MIN_GAIN", AscentRules.MIN_GAIN)
                        .with("MIN_GAIN_SHARE", AscentRules.MIN_GAIN_SHARE)
                        .with("SUFFICIENT_GAIN", AscentRules.SUFFICIENT_GAIN)
                        .with("AMPLE_GAIN", AscentRules.AMPLE_GAIN);
            default -> program;
        };
    }

    private int threads(int m) {
        return switch (this) {
            case GENES -> GENE_THREADS;
            case INCOMPLETE -> INCOMPLETE_THREADS;
            // A thread for each element of an m-by-m matrix, as far as they go.
            default -> (int) Math.min(MAX_MATRIX_THREADS, WARP * Math.ceilDiv((long) m * m, WARP));
        };
    }
}
