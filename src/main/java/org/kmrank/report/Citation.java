package org.kmrank.report;

import java.util.Arrays;
import java.util.List;

/** A work that a methods paragraph may cite. Only those that it does cite are listed below it. */
enum Citation {
    SIZE_FACTORS(
            "Anders and Huber 2010",
            "Anders S, Huber W (2010). Differential expression analysis for sequence count data. Genome Biology 11:R106."),
    FALSE_DISCOVERY(
            "Benjamini and Hochberg 1995",
            "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to multiple testing."
                    + " Journal of the Royal Statistical Society B 57:289-300."),
    KM(
            "Bremer and Doerge 2009",
            "Bremer M, Doerge RW (2009). The KM-algorithm identifies regulated genes in time series expression data."
                    + " Advances in Bioinformatics 2009:284251. doi:10.1155/2009/284251"),
    READ_FILTER(
            "Chen, Lun and Smyth 2016",
            "Chen Y, Lun ATL, Smyth GK (2016). From reads to genes to pathways: differential expression analysis of RNA-Seq"
                    + " experiments using Rsubread and the edgeR quasi-likelihood pipeline. F1000Research 5:1438."),
    LINKS(
            "Cui et al. 2005",
            "Cui et al. (2005). Characterizing the dynamic connectivity between genes by variable parameter regression and Kalman"
                    + " filtering based on temporal gene expression data. Bioinformatics 21:1538-1541. doi:10.1093/bioinformatics/bti197"),
    ROTATIONS("Langsrud 2005", "Langsrud Ø (2005). Rotation tests. Statistics and Computing 15:53-60."),
    THRESHOLD(
            "McCarthy and Smyth 2009",
            "McCarthy DJ, Smyth GK (2009). Testing significance relative to a fold-change threshold is a TREAT."
                    + " Bioinformatics 25:765-771. doi:10.1093/bioinformatics/btp053"),
    VARIANCE_PRIOR(
            "Smyth 2004",
            "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in microarray"
                    + " experiments. Statistical Applications in Genetics and Molecular Biology 3:3.");

    private final String authors;
    private final String reference;

    Citation(String authors, String reference) {
        this.authors = authors;
        this.reference = reference;
    }

    static List<String> in(String paragraph) {
        return Arrays.stream(values())
                .filter(work -> paragraph.contains(work.toString()))
                .map(work -> work.reference)
                .toList();
    }

    /** As it stands in a sentence. */
    @Override
    public String toString() {
        return "(" + authors + ")";
    }
}
