package org.kmrank.rank;

import java.util.List;
import org.kmrank.curves.Effect;
import org.kmrank.data.Sampling;
import org.kmrank.rank.Regulator.Kind;

/**
 * The regulator that explains most of one gene, by least squares on the gene's observed cells.
 *
 * @param mode its number in the list of regulators, from 1; 0 if none explains the gene
 * @param amplitude that of the gene's {@link Effect}
 * @param peakTime the same
 */
public record GeneMode(int mode, double amplitude, double peakTime) {
    static final GeneMode NONE = new GeneMode(0, Double.NaN, Double.NaN);

    /** Matches genes to the regulators of one series. Artefacts are no gene's regulator. */
    record Matcher(List<Regulator> regulators, Sampling sampling) {
        /** A regulator explains a gene if it accounts for this share of its variance. */
        private static final double LEAST_SHARE = 0.25;

        /** The mode of a centred gene. */
        int match(double[] x) {
            int mode = 0;
            double most = 0;
            for (double value : x) {
                most += Double.isNaN(value) ? 0 : LEAST_SHARE * value * value;
            }
            for (int r = 0; r < regulators.size(); r++) {
                if (regulators.get(r).kind() != Kind.ARTEFACT) {
                    double explained = explained(x, regulators.get(r));
                    mode = explained > most ? r + 1 : mode;
                    most = Math.max(most, explained);
                }
            }
            return mode;
        }

        /** The squares that x = a trajectory + b quadrature explains. */
        private double explained(double[] x, Regulator regulator) {
            // The ridge keeps a gene with few cells from extrapolating, and serves modes without a quadrature.
            double uu = 1e-3;
            double vv = 1e-3;
            double uv = 0;
            double ux = 0;
            double vx = 0;
            for (int sample = 0; sample < x.length; sample++) {
                if (!Double.isNaN(x[sample])) {
                    double u = regulator.trajectory()[sampling.timeIndex(sample)];
                    double v = quadrature(regulator, sampling.timeIndex(sample));
                    uu += u * u;
                    vv += v * v;
                    uv += u * v;
                    ux += u * x[sample];
                    vx += v * x[sample];
                }
            }
            double a = (vv * ux - uv * vx) / (uu * vv - uv * uv);
            double b = (uu * vx - uv * ux) / (uu * vv - uv * uv);
            return a * ux + b * vx;
        }

        private static double quadrature(Regulator regulator, int t) {
            return regulator.quadrature().length == 0 ? 0 : regulator.quadrature()[t];
        }
    }
}
