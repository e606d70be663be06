package org.kmrank.io.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kmrank.data.GeneNames;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.text.Words;

/** The body of a table: an id and the wanted numbers for each gene. */
public final class GeneRows {
    private static final Set<String> TOTALS = Set.of(
            "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous", "Total", "TOTAL", "total", "Grand Total");
    private static final String GEO_END = "!series_matrix_table_end";

    /** An analysis holds each value at least twice, and each id with its places in lists and sets. */
    private static final int BYTES_PER_VALUE = 2 * Double.BYTES;

    private static final int BYTES_PER_GENE = 170;
    /** A column of text may hold whole sequences. */
    private static final int LONGEST_NAME = 300;

    /** The rows after the header's, in their order. */
    public interface Rest {
        void forEach(Consumer<Row> action);
    }

    private final Rows rows;
    private final Header header;
    private final Columns columns;
    private final int[] wanted;
    private final NumberCells numbers;
    private final GeneIds ids = new GeneIds();
    private final List<List<String>> names = new ArrayList<>();
    private final ValueStore values;
    private final double[] gene;
    private final List<String> others = new ArrayList<>();
    private long bytesLeft = Heap.TABLE.bytes();
    private final List<Remark> notes = new ArrayList<>();
    private boolean hasEndMark;
    private boolean hasDecimalCommas;

    private GeneRows(Rows rows, Header header, Columns columns, int[] wanted) {
        this.rows = rows;
        this.header = header;
        this.columns = columns;
        this.wanted = wanted;
        numbers = new NumberCells(rows);
        values = new ValueStore(wanted.length);
        gene = new double[wanted.length];
    }

    /** Reads the rest of the table, keeping the wanted columns in the order given. */
    public static GeneRows read(Rows rows, Rest rest, Header header, Columns columns, int[] wanted) {
        GeneRows genes = new GeneRows(rows, header, columns, wanted);
        header.genes().forEach(genes::add);
        rest.forEach(genes::add);
        genes.finish();
        return genes;
    }

    public GeneIds ids() {
        return ids;
    }

    /** Takes the unique ids of the rows. */
    public GeneNames names(List<String> uniqueIds) {
        Map<String, List<String>> byId = HashMap.newHashMap(names.size());
        IntStream.range(0, names.size()).forEach(row -> byId.put(uniqueIds.get(row), names.get(row)));
        return new GeneNames(List.copyOf(columns.names().values()), byId);
    }

    public ValueStore values() {
        return values;
    }

    public boolean hasDecimalCommas() {
        return hasDecimalCommas;
    }

    public List<Remark> notes() {
        return notes;
    }

    private void add(Row row) {
        String id = row.text(columns.id());
        if (id.equals(GEO_END)) {
            hasEndMark = true;
            return;
        }
        if (isNoGene(row, id)) {
            if (others.size() == Limits.GENES) {
                throw rows.problem(row.line(), "the file passes the limit of " + Limits.GENES + " comment lines");
            }
            others.add(row.isComment() ? "line " + row.line() : Words.excerpt(id));
            return;
        }
        if (row.extent() > columns.width() || (row.size() < columns.width() && !rows.isWorkbook())) {
            throw ragged(row);
        }
        if (values.rowCount() == Limits.GENES) {
            throw rows.problem(row.line(), "the table passes the limit of " + Limits.GENES + " genes");
        }
        if (!columns.names().isEmpty()) {
            names.add(columns.names().keySet().stream()
                    .map(row::text)
                    .map(name -> NumberCells.isMissing(name) ? "" : Words.shortened(name, LONGEST_NAME))
                    .toList());
            bytesLeft -= names.getLast().stream()
                    .mapToLong(name -> BYTES_PER_GENE + name.length())
                    .sum();
        }
        bytesLeft -= BYTES_PER_GENE + 2L * id.length() + (long) BYTES_PER_VALUE * wanted.length;
        if (bytesLeft < 0) {
            throw Limits.outOfMemory(
                    rows.name(),
                    "use at most " + values.rowCount() + " genes with these " + wanted.length + " samples");
        }
        numbers.read(row, wanted, gene);
        if (header.format().equals(Header.ATLAS)) {
            Arrays.setAll(gene, i -> row.isEmpty(wanted[i]) ? 0 : gene[i]);
        }
        ids.add(rows.name(row, columns.id()), row.line());
        values.add(gene);
    }

    /** The totals of HTSeq, STAR or a spreadsheet, a comment, or the header again where two files were joined. */
    private boolean isNoGene(Row row, String id) {
        return id.startsWith("__")
                || TOTALS.contains(id)
                || (row.isComment() && (row.size() < columns.width() || NumberCells.countIn(row) == 0))
                || (row.length(0) == header.row().length(0)
                        && row.text(0).equals(header.row().text(0))
                        && row.texts().equals(header.row().texts()));
    }

    private InputException ragged(Row row) {
        int cells = row.size() < columns.width() ? row.size() : row.extent();
        return rows.problem(
                row.line(),
                "the row " + Words.quote(row.text(0)) + " has " + Words.count(cells, "cell") + ", but the header has "
                        + columns.width() + " columns");
    }

    private void finish() {
        hasDecimalCommas = numbers.finish();
        if (values.rowCount() == 0) {
            throw rows.problem(header.row().line(), "no gene follows the header");
        }
        if (!others.isEmpty()) {
            notes.add(Remark.info("Skipped " + Words.count(others.size(), "row") + " of comments, headers or totals: "
                    + Words.list(others) + "."));
        }
        if (header.format().equals(Header.GEO) && !hasEndMark) {
            notes.add(Remark.warning("the line " + GEO_END + " is absent, so the file may have been cut short."));
        }
        if (header.promisedGenes() >= 0 && header.promisedGenes() != values.rowCount()) {
            notes.add(Remark.warning("the file says that it has " + header.promisedGenes() + " genes, but it has "
                    + values.rowCount() + "."));
        }
    }
}
