package org.kmrank.compare;

import org.kmrank.data.GeneStatus;

/**
 * What a comparison says of one gene. Figures are NaN if the gene was set aside.
 *
 * @param score larger for genes that differ more; only its order means anything
 * @param p the chance of evidence this strong if the series did not differ
 * @param pShape the same if they differed by a constant offset alone
 * @param difference the largest fitted one, the other series less the reference, in the unit of the values
 */
public record GeneDifference(
        String gene,
        double score,
        double p,
        double q,
        GeneStatus status,
        double pShape,
        double qShape,
        double difference,
        double differenceSe,
        double differenceTime) {
    static GeneDifference setAside(String gene, GeneStatus status) {
        double none = Double.NaN;
        return new GeneDifference(gene, none, none, none, status, none, none, none, none, none);
    }

    GeneDifference withSizeOf(GeneDifference other) {
        return new GeneDifference(
                gene, score, p, q, status, pShape, qShape, other.difference, other.differenceSe, other.differenceTime);
    }
}
