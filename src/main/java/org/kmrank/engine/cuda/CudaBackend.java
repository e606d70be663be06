package org.kmrank.engine.cuda;

import java.util.List;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cuda.em.CudaWorkspace;
import org.kmrank.engine.cuda.pairs.CudaPairScanner;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.score.CudaScorer;

/** The back end on one NVIDIA card. Its methods and those of its workspaces throw {@link CudaCallException}. */
public final class CudaBackend implements Backend {
    /** Open to the benchmark of single steps. */
    public final Gpu gpu;

    private final String description;

    CudaBackend(Gpu gpu, String description) {
        this.gpu = gpu;
        this.description = description;
    }

    /**
     * Takes the first visible card. {@link Cards} offers the others.
     *
     * @throws BackendUnavailableException if the platform, the driver, a card or a library is missing
     */
    public static Backend open() {
        return Cards.visible().numbered(List.of(0)).open(Workers.all());
    }

    @Override
    public String description() {
        return description;
    }

    /** A card holds about 4,000 small fits at a time, and takes more as those end. */
    @Override
    public int fullBatch() {
        return 16_384;
    }

    @Override
    public Workspace load(TimeCourse course) {
        return gpu.run(() -> new CudaWorkspace(gpu, course));
    }

    @Override
    public GeneScorer load(ScoreTable table) {
        return new CudaScorer(gpu, table);
    }

    @Override
    public PairScanner load(PairScan scan) {
        return new CudaPairScanner(gpu, scan);
    }

    @Override
    public void close() {
        gpu.close();
    }
}
