package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.CpuPairScanner.PANEL;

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

    /** What the screens of one task share. It holds the panel at hand, in the samples that it shares with the source. */
    final class Scratch {
        // A row for each sample.
        final float[] xx;
        final float[] xy;

        final float[] sumXx = new float[PANEL];
        final float[] sumXy = new float[PANEL];
        final float[] sumYy = new float[PANEL];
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
