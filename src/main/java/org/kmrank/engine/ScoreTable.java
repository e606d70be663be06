package org.kmrank.engine;

/**
 * Genes for a {@link GeneScorer}.
 *
 * @param values one row a gene, so many cells wide, with NaN where a cell is missing
 */
public record ScoreTable(int width, double[] values) {}
