"""usage: speed_inputs.py FOLDER STUDIES SHRINKAGE

Writes the tables of counts that bench/speed times, as NAME.tsv with the sheet NAME-sheet.tsv, with so many times fewer genes.
Those that are grown from a study are left out if STUDIES lacks it.
"""

import gzip
import sys
from pathlib import Path

import numpy as np

folder, studies, shrinkage = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(1)


def write(name, counts, sheet, genes=None, samples=None):
    """The sheet is a list of rows by column name. Unless they are named, the table's columns are its samples."""
    counts = counts[: len(counts) // shrinkage]
    with open(folder / f"{name}.tsv", "w") as table:
        print("gene", *(samples or (row["sample"] for row in sheet)), sep="\t", file=table)
        for gene, row in zip(genes or (f"gene{n}" for n in range(len(counts))), counts):
            table.write("\t".join([gene, *map(str, row.tolist())]) + "\n")
    lines = [sheet[0].keys(), *(row.values() for row in sheet)]
    (folder / f"{name}-sheet.tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))


def redrawn(counts):
    """So that no two genes or samples are copies."""
    return random.poisson(counts * random.lognormal(0, 0.1, counts.shape))


def grow(name, study, question):
    with gzip.open(study / "table.tsv.gz", "rt") as table:
        (_, *samples), *rows = (line.split() for line in table)
    columns, *lines = (line.split("\t") for line in (study / f"{question}.tsv").read_text().splitlines())
    sheet = [dict(zip(columns, line)) for line in lines]
    counts = np.array([row[1:] for row in rows], dtype=int)
    write(name, counts, sheet, [row[0] for row in rows], samples)

    def of(part):
        return counts[:, [samples.index(row["sample"]) for row in part]]

    write(f"{name}-200k", redrawn(np.resize(of(sheet), (200_000, len(sheet)))), sheet)
    control = [row for row in sheet if row.get("condition") == "control"]
    treated = [row for row in sheet if row not in control]
    for count in 4, 40:
        copies = range(1, count + (not control))
        many = [{**row, "condition": f"series{copy}", **{key: f"s{copy}_{row[key]}" for key in ("sample", "subject") if key in row}}
                for copy in copies for row in treated]
        write(f"{name}-{count}-series", np.hstack([of(control), *(redrawn(of(treated)) for _ in copies)]), control + many)


def cohort(subjects, genes=20_000, times=8):
    """A fifth of the genes follow six shared courses. Each subject has a level of its own, and each sample a depth."""
    courses = random.normal(0, 0.1, (genes, 6)) @ random.normal(size=(6, times)).cumsum(1) * (random.random((genes, 1)) < 0.2)
    logs = random.normal(4.5, 1.5, (genes, 1, 1)) + courses[:, :, None] + random.normal(0, 0.3, (genes, 1, subjects))
    logs += random.normal(0, 0.2, (times, subjects)) + random.lognormal(-1.4, 0.3, (genes, 1, 1)) * random.normal(size=logs.shape)
    sheet = [{"sample": f"d{s}_t{t}", "time": t, "subject": f"d{s}"} for t in range(times) for s in range(subjects)]
    write(f"cohort-{subjects}", random.poisson(np.exp(logs)).reshape(genes, -1), sheet)


for subjects in 12, 125:
    cohort(subjects)
for name, study, question in ("spies", "spies-3x4", "compare"), ("lps", "lps", "time"):
    if (studies / study).exists():
        grow(name, studies / study, question)
