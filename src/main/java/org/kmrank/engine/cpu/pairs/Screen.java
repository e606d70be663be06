package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.CpuPairScanner.PANEL;

import org.kmrank.engine.pairs.UnitGene;

/** One source against the panels of one group, in single precision. */
interface Screen {
    /** A bit for each lane of the panel at this offset whose pair can't reach the floor. */
    long dropped(int panel, Scratch scratch);

    static float[] rounded(double[] values) {
        float[] floats = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            floats[i] = (float) values[i];
        }
        return floats;
    }

    /** 1 for each sample that a gene has. */
    static float[] presence(UnitGene gene) {
        float[] present = new float[gene.values().length];
        for (int s = 0; s < present.length; s++) {
            present[s] = gene.missing().get(s) ? 0 : 1;
        }
        return present;
    }

    /** What the screens of one task share. Here y is what a constant link leaves of each target of the panel at hand. */
    final class Scratch {
        // A row for each sample.
        final float[] xx;
        final float[] xy;

        final float[] squares = new float[PANEL];
        final float[] cells = new float[PANEL];

        /** What a drift's penalised residual, or its deviance, must exceed for the pair to be dropped. */
        final float[] bar = new float[PANEL];

        // The state of the filters of mixed targets, and the power of two that it has been divided by.
        final float[] D = new float[PANEL];
        final float[] N = new float[PANEL];
        final float[] E = new float[PANEL];
        final float[] A = new float[PANEL];
        final float[] B = new float[PANEL];
        final float[] exponent = new float[PANEL];

        Scratch(int samples) {
            xx = new float[samples * PANEL];
            xy = new float[samples * PANEL];
        }
    }
}
