# usage: Rscript deseq2.R TABLE SHEET FULL NULL
# Prints each gene's p from DESeq2's likelihood ratio between two formulas over the sheet's columns. T is time as a factor.
suppressMessages(library(DESeq2))
arguments <- commandArgs(TRUE)
sheet <- read.delim(arguments[2], stringsAsFactors = TRUE)
sheet$T <- factor(sheet$time)
counts <- as.matrix(read.delim(arguments[1], row.names = 1, check.names = FALSE, quote = ""))[, as.character(sheet$sample)]
# The filter that DESeq2's vignette advises.
counts <- counts[rowSums(counts >= 10) >= 3, ]
data <- DESeqDataSetFromMatrix(counts, sheet, as.formula(arguments[3]))
found <- results(DESeq(data, test = "LRT", reduced = as.formula(arguments[4]), quiet = TRUE))
write.table(data.frame(gene = rownames(found), p = found$pvalue), sep = "\t", quote = FALSE, row.names = FALSE)
