package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.NEGLIGIBLE;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.ScoreKernels;

/**
 * Mixes the posterior curves of a block of genes. A family's curve is that of f y, averaged over its levels. The variances
 * are those within the components, and that between the families.
 */
final class BlockCurves {
    private final PackedModel packed;
    private final Readouts readouts;
    private final BlockLikelihoods likelihoods;
    private final Projections block;
    /** For each component, its posterior probability, and that times the posterior mean of s^2. */
    private final GeneColumns posteriors;

    private final GeneColumns variances;
    /** For the family at hand: its posterior probability, each level's share of that, and what missing cells add to the level. */
    private final Row mass = Projections.row();

    private final GeneColumns shares;
    private final Row imputedLevel = Projections.row();
    /** The posterior moments of each point, of its square, and of its product with the first. */
    private final GeneColumns means;

    private final GeneColumns squares;
    private final GeneColumns products;
    private final GeneColumns ofCells;
    private final GeneColumns filters;
    private final GeneColumns curve;
    private final GeneColumns observedLevel = Projections.buffer(1);
    private final Row scales = Projections.row();
    private final Row perFreedom = Projections.row();

    BlockCurves(PackedModel packed, BlockLikelihoods likelihoods) {
        this.packed = packed;
        readouts = packed.readouts();
        this.likelihoods = likelihoods;
        block = likelihoods.block;
        likelihoods.missing.impute();
        posteriors = Projections.buffer(packed.components());
        variances = Projections.buffer(packed.components());
        shares = Projections.buffer(packed.mostLevels());
        ofCells = Projections.buffer(packed.mostLevels());
        filters = Projections.buffer(packed.mostVectors());
        means = Projections.buffer(readouts.points);
        squares = Projections.buffer(readouts.points);
        products = Projections.buffer(readouts.points);
        curve = Projections.buffer(readouts.points);
    }

    /** Writes the curves of the block at hand, from this place on. It uses up the block's y. */
    void write(double[] weights, Curves out, int first) {
        likelihoods.weigh(weights, out.evidence(), first);
        int genes = block.x.genes;
        findPosteriors(weights, genes);
        variances.resized(variances.rows, genes).project(readouts.variances, squares);
        variances.resized(variances.rows, genes).project(readouts.covariances, products);
        Arrays.fill(means.data, 0);
        for (int f = 0; f < block.y.length; f++) {
            if (findShares(packed.families.get(f), genes)) {
                addFamily(f, genes);
            }
        }
        block.x.project(readouts.level, observedLevel);
        for (int gene = 0; gene < genes; gene++) {
            writeGene(gene, out, (first + gene) * readouts.points);
        }
    }

    private void findPosteriors(double[] weights, int genes) {
        for (int gene = 0; gene < genes; gene++) {
            scales.set(gene, 1 / likelihoods.total(gene));
            perFreedom.set(gene, 1 / Math.max(1, likelihoods.freedom[gene] + packed.model.priorFreedom() - 2));
        }
        for (Family family : packed.families) {
            for (int c = family.first(); c < family.first() + family.levels(); c++) {
                findPosteriors(c, weights[c], family.isNoise() ? 0 : NEGLIGIBLE, genes);
            }
        }
    }

    private void findPosteriors(int component, double weight, double least, int genes) {
        double[] L = likelihoods.L.data;
        double[] r = likelihoods.r.data;
        double[] ofGenes = scales.data();
        double[] ofFreedom = perFreedom.data();
        double[] outPosteriors = posteriors.data;
        double[] outVariances = variances.data;
        for (int at = posteriors.index(component, 0), end = at + genes, gene = scales.at(); at < end; at++, gene++) {
            double posterior = weight * L[at] * ofGenes[gene];
            outPosteriors[at] = posterior;
            // 0 for a posterior that is not above the least, without a branch that could not be foreseen.
            long isKept = Double.doubleToRawLongBits(least - posterior) >> (Long.SIZE - 1);
            outVariances[at] =
                    Double.longBitsToDouble(isKept & Double.doubleToRawLongBits(posterior * r[at] * ofFreedom[gene]));
        }
    }

    /** Returns whether the family matters to any gene. */
    private boolean findShares(Family family, int genes) {
        double[] all = posteriors.data;
        int end = posteriors.index(family.first() + family.levels(), 0);
        boolean matters = false;
        for (int gene = 0; gene < genes; gene++) {
            double sum = 0;
            for (int at = posteriors.index(family.first(), gene); at < end; at += WIDTH) {
                sum += all[at];
            }
            matters |= sum >= NEGLIGIBLE;
            mass.set(gene, sum >= NEGLIGIBLE ? sum : 0);
            scales.set(gene, sum >= NEGLIGIBLE ? 1 / sum : 0);
        }
        for (int level = 0; level < family.levels(); level++) {
            GeneKernels.ACTIVE.multiply(genes, posteriors.row(family.first() + level), scales, shares.row(level));
        }
        return matters;
    }

    private void addFamily(int f, int genes) {
        Family family = packed.families.get(f);
        GeneColumns y = block.y[f];
        shares.resized(family.levels(), genes).project(family.filtersByLevel(), filters);
        for (int i = 0; i < y.rows; i++) {
            GeneKernels.ACTIVE.multiply(genes, y.row(i), filters.row(i), y.row(i));
        }
        imputedLevel.fill(0);
        for (int from = 0; from < block.cells(); from += WIDTH) {
            addImputed(f, from, Math.min(WIDTH, block.cells() - from));
        }
        ScoreKernels.ACTIVE.addMoments(
                y.project(readouts.loadings.get(f), curve), imputedLevel, mass, means, squares, products);
    }

    /** Adds what some missing cells, which lie across the lanes, give to their genes' f y and level. */
    private void addImputed(int f, int from, int count) {
        Family family = packed.families.get(f);
        for (int k = 0; k < count; k++) {
            int gene = block.geneOfCell[from + k];
            double[] imputed = likelihoods.missing.imputed(from + k);
            double mean = 0;
            for (int level = 0; level < family.levels(); level++) {
                double part = shares.get(level, gene) * imputed[family.first() + level];
                ofCells.set(level, k, part);
                mean += part;
            }
            imputedLevel.set(gene, imputedLevel.get(gene) + mean * packed.model.level()[block.sampleOfCell[from + k]]);
        }
        ofCells.resized(family.levels(), count).project(family.filtersByLevel(), filters);
        double[] v = packed.precisions().vectors(f).data;
        GeneColumns y = block.y[f];
        for (int k = 0; k < count; k++) {
            addProducts(
                    v,
                    block.sampleOfCell[from + k] * y.rows,
                    y.rows,
                    filters.data,
                    y.index(0, k),
                    y.data,
                    y.index(0, block.geneOfCell[from + k]));
        }
    }

    private static void addProducts(double[] v, int first, int rank, double[] x, int from, double[] out, int to) {
        for (int i = 0; i < rank; i++) {
            out[to + i * WIDTH] += v[first + i] * x[from + i * WIDTH];
        }
    }

    private void writeGene(int gene, Curves out, int from) {
        double[] outMeans = out.means().data;
        double[] outVariances = out.variances().data;
        double[] outCovariances = out.covariances().data;
        if (block.firstCells[gene + 1] > block.firstCells[gene]) {
            addDoubtOfMissingCells(gene, out, from);
        }
        double start = means.get(0, gene);
        double level = observedLevel.get(0, gene);
        for (int to = from, at = means.index(0, gene); to < from + readouts.points; to++, at += WIDTH) {
            double mean = means.data[at];
            double variance = outVariances[to] + squares.data[at] - mean * mean;
            outVariances[to] = variance < 0 ? 0 : variance;
            outCovariances[to] += products.data[at] - mean * start;
            outMeans[to] = mean + level;
        }
    }

    /** The noises' part is taken under the white one, and the kernels' under the likeliest. */
    private void addDoubtOfMissingCells(int gene, Curves out, int from) {
        double ofNoises = 0;
        double ofKernels = 0;
        double most = NEGLIGIBLE;
        int likeliest = 0;
        int familyOfLikeliest = 0;
        for (int f = 0; f < block.y.length; f++) {
            Family family = packed.families.get(f);
            if (family.isNoise()) {
                ofNoises += variances.get(family.first(), gene);
                continue;
            }
            for (int c = family.first(), end = c + family.levels(); c < end; c++) {
                ofKernels += variances.get(c, gene);
                if (posteriors.get(c, gene) > most) {
                    most = posteriors.get(c, gene);
                    likeliest = c;
                    familyOfLikeliest = f;
                }
            }
        }
        int[] samples = likelihoods.missing.samplesLost(gene);
        readouts.addDoubt(0, 0, samples, ofNoises, out, from);
        readouts.addDoubt(familyOfLikeliest, likeliest, samples, ofKernels, out, from);
    }
}
