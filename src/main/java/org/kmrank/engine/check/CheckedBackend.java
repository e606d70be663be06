package org.kmrank.engine.check;

import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workspace;

/**
 * Passes on a card's answers unchanged, once the processor has confirmed a sample of them. A wrong kernel is wrong on
 * many genes, so a few will show it. Every call of what it loads may throw {@code DisagreementException}.
 */
public final class CheckedBackend implements Backend {
    private final Backend card;
    private final Referee referee;

    public CheckedBackend(Backend card, Backend cpu) {
        this.card = card;
        referee = new Referee(cpu);
    }

    @Override
    public String description() {
        return card.description();
    }

    @Override
    public int fullBatch() {
        return card.fullBatch();
    }

    @Override
    public Workspace load(TimeCourse course) {
        return new CheckedWorkspace(card.load(course), course, referee);
    }

    @Override
    public GeneScorer load(ScoreTable table) {
        return new CheckedScorer(card.load(table), table, referee);
    }

    @Override
    public PairScanner load(PairScan scan) {
        return new CheckedScanner(card.load(scan), scan, referee);
    }

    @Override
    public void close() {
        card.close();
    }
}
