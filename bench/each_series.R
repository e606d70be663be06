# usage: Rscript each_series.R SCRIPT TABLE SHEET ARGUMENT...
# Runs a script of one study on each series of a table, starting R and reading the table only once. A series named
# control is not run by itself, but beside each of the others.
arguments <- commandArgs(TRUE)
table <- read.delim(arguments[2], row.names = 1, check.names = FALSE, quote = "")
sheet <- read.delim(arguments[3])
for (series in setdiff(sheet$condition, "control")) {
  part <- sheet[sheet$condition %in% c(series, "control"), ]
  source(arguments[1], local = list2env(list(
    commandArgs = function(...) arguments[-1],
    read.delim = function(file, ...) if (file == arguments[3]) part else table[part$sample]
  )))
}
