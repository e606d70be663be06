package org.kmrank.engine.cpu;

import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.em.CpuWorkspace;
import org.kmrank.engine.cpu.pairs.CpuPairScanner;
import org.kmrank.engine.cpu.score.CpuScorer;
import org.kmrank.engine.cpu.simd.MatrixKernels;
import org.kmrank.text.Words;

/** Runs each job on one thread from start to end, so the number of threads changes no byte of a result. */
public final class CpuBackend implements Backend {
    /** So many that threads seldom wait at the end of a batch, and so few that progress shows. */
    private static final int FITS_OF_A_THREAD = 48;

    private final Workers workers;
    private final String circumstance;

    public CpuBackend(Workers workers) {
        this(workers, "");
    }

    /** With words that end its description. */
    public CpuBackend(Workers workers, String circumstance) {
        this.circumstance = circumstance;
        this.workers = workers;
    }

    @Override
    public String description() {
        int threads = workers.threads();
        return "cpu (" + Words.count(threads, "thread") + ", " + MatrixKernels.ACTIVE.description() + ")"
                + circumstance;
    }

    @Override
    public int fullBatch() {
        return FITS_OF_A_THREAD * workers.threads();
    }

    @Override
    public Workspace load(TimeCourse course) {
        return new CpuWorkspace(course, workers);
    }

    @Override
    public GeneScorer load(ScoreTable table) {
        return new CpuScorer(table, workers);
    }

    @Override
    public PairScanner load(PairScan scan) {
        return new CpuPairScanner(scan, workers);
    }

    @Override
    public void close() {}
}
