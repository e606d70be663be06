package org.kmrank.simulate;

/** What the regulated genes of a simulation do. */
public enum Scenario {
    /** The paper's: a few genes follow all of ten autoregressive regulators closely. */
    PAPER(10, 10, 10, 0.7, 0.95),
    /** A few genes follow one to three of ten regulators each. */
    SPARSE(10, 1, 3, 0.5, 0.9),
    /** A fifth of the genes follow one or two of four regulators faintly. */
    MODULES(4, 1, 2, 0.1, 0.4),
    /** A fifth of the genes each make a step, a pulse or a ramp of their own. */
    RESPONSES(0, 0, 0, 0.15, 0.6);

    private static final int FEW = 20;
    /** Among real cultures that were grown alike, three patterns hold this much of the variance and more. */
    private static final double SHARED_NOISE = 0.5;

    final int regulators;
    final int fewestOfAGene;
    final int mostOfAGene;
    /** The range of the regulated share of a regulated gene's variance. */
    final double lowestShare;

    final double highestShare;

    Scenario(int regulators, int fewestOfAGene, int mostOfAGene, double lowestShare, double highestShare) {
        this.regulators = regulators;
        this.fewestOfAGene = fewestOfAGene;
        this.mostOfAGene = mostOfAGene;
        this.lowestShare = lowestShare;
        this.highestShare = highestShare;
    }

    /** The share of the noise that genes have in common, unless the user says. The paper's noise is independent. */
    public double usualSharedNoise() {
        return this == PAPER ? 0 : SHARED_NOISE;
    }

    /** How many of so many genes are regulated, unless the user says. */
    public int usualRegulated(int genes) {
        int fifth = Math.max(1, genes / 5);
        return this == PAPER || this == SPARSE ? Math.min(FEW, fifth) : fifth;
    }
}
