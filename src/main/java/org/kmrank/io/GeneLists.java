package org.kmrank.io;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.connect.GenePair;
import org.kmrank.data.GeneNames;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.Limits;
import org.kmrank.io.table.NumberCells;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.TableFile;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** Reads lists of genes, and rankings. */
public final class GeneLists {
    /** The genes of a ranking, best first, and their scores; NaN for a gene that was set aside. */
    public record Ranked(List<String> genes, double[] scores, GeneNames names) {
        /** The genes that are listed by id or, where a listed name is no id, by a name beside it. */
        public Set<String> idsOf(Set<String> listed) {
            Set<String> others = new HashSet<>(listed);
            genes.forEach(others::remove);
            return genes.stream()
                    .filter(id -> listed.contains(id) || names.of(id).anyMatch(others::contains))
                    .collect(Collectors.toSet());
        }
    }

    private static final String ID_HEADER = "(?i)(gene[ ._]?)?(s|ids?|names?|symbols?)?";

    /** The words in these columns, such as up, are no genes' names. */
    private static final String VERDICTS = "(status|shape|rhythm)(_.*)?";

    private GeneLists() {}

    /**
     * The ids of a plain list; of a table, the column named {@code gene}, or else the first.
     *
     * @param known the ids that the list is about, which alone can tell one id with a space or comma from two cells
     */
    public static List<String> read(Path file, Collection<String> known) {
        Set<String> folded = known.stream().map(GeneLists::fold).collect(Collectors.toSet());
        return TableFile.read(file, rows -> {
            List<String> genes = new ArrayList<>();
            Row first = firstEntry(rows, row -> isTitle(row) && !folded.contains(fold(row.text(0))));
            boolean startsWithId = wholeLine(first, folded).isPresent();
            int column = startsWithId ? 0 : Math.max(0, column(first, "gene"));
            boolean hasHeader = !startsWithId && first.text(column).matches(ID_HEADER);
            for (Row row = hasHeader ? rows.next() : first; row != null; row = rows.next()) {
                if (!row.isComment() && !row.isEmpty(column)) {
                    add(genes, rows, row, wholeLine(row, folded).orElse(id(rows, row, column)));
                }
            }
            if (genes.isEmpty()) {
                throw rows.problem("the file names no gene");
            }
            boolean isOneLineOfIds = genes.size() == 1
                    && !hasHeader
                    && !startsWithId
                    && cells(first).stream().skip(1).anyMatch(cell -> folded.contains(fold(cell)));
            return isOneLineOfIds ? cells(first) : genes;
        });
    }

    /** The known id that was cut into a row's cells, if any. */
    private static Optional<String> wholeLine(Row row, Set<String> known) {
        List<String> cells = cells(row);
        return Stream.of(" ", ",", ", ", ";", "; ")
                .map(separator -> String.join(separator, cells))
                .filter(line -> cells.size() > 1 && known.contains(fold(line)))
                .findFirst();
    }

    private static List<String> cells(Row row) {
        return row.texts().stream()
                .filter(text -> !text.isEmpty())
                .map(TextCells::unguard)
                .toList();
    }

    private static String fold(String id) {
        return id.toLowerCase(Locale.ROOT);
    }

    public static Ranked readRanking(Path file) {
        return TableFile.read(file, rows -> {
            Row header = firstEntry(rows, GeneLists::isTitle);
            int gene = column(header, "gene");
            int score = column(header, "score");
            if (gene < 0 || score < 0) {
                throw rows.problem(header.line(), "a ranking needs columns named gene and score");
            }
            List<String> genes = new ArrayList<>();
            DoubleStream.Builder scores = DoubleStream.builder();
            List<Integer> named = IntStream.range(0, header.extent())
                    .filter(column -> column != gene && !header.text(column).matches(VERDICTS))
                    .boxed()
                    .toList();
            Map<String, List<String>> names = new HashMap<>();
            NumberCells numbers = new NumberCells(rows);
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (row.extent() > header.size() || (row.size() < header.extent() && !rows.isWorkbook())) {
                    throw rows.problem(
                            row.line(), Words.count(row.size(), "cell") + ", but the header has " + header.extent());
                }
                if (row.isEmpty(gene)) {
                    throw rows.problem(row, gene, "the gene's id is empty");
                }
                add(genes, rows, row, id(rows, row, gene));
                names.put(genes.getLast(), names(header, row, named));
                scores.add(numbers.read(row, score));
            }
            if (genes.isEmpty()) {
                throw rows.problem("the file names no gene");
            }
            numbers.finish();
            return new Ranked(
                    genes,
                    scores.build().toArray(),
                    new GeneNames(named.stream().map(header::text).toList(), names));
        });
    }

    /** A number names a gene only under a label such as entrez_id. */
    private static List<String> names(Row header, Row row, List<Integer> columns) {
        return columns.stream()
                .map(column -> {
                    String text = row.text(column);
                    boolean isName = NumberCells.isNumber(text)
                            ? Header.isIdLabel(header.text(column))
                            : !NumberCells.isMissing(text);
                    return isName ? TextCells.unguard(text) : "";
                })
                .toList();
    }

    /** The distinct pairs of a table's columns {@code source} and {@code target}, or else of its first two. */
    public static List<GenePair> readPairs(Path file) {
        return TableFile.read(file, rows -> {
            Row first = firstEntry(rows, GeneLists::isTitle);
            boolean hasHeader = column(first, "source") >= 0 && column(first, "target") >= 0;
            int source = hasHeader ? column(first, "source") : 0;
            int target = hasHeader ? column(first, "target") : 1;
            Set<GenePair> pairs = new LinkedHashSet<>();
            for (Row row = hasHeader ? rows.next() : first; row != null; row = rows.next()) {
                if (row.isComment()) {
                    continue;
                }
                if (row.isEmpty(source) || row.isEmpty(target)) {
                    throw rows.problem(row.line(), "a pair needs a source and a target, each in a cell of its own");
                }
                if (pairs.size() == Limits.GENES) {
                    throw rows.problem(row.line(), "the list passes the limit of " + Limits.GENES + " pairs");
                }
                pairs.add(new GenePair(id(rows, row, source), id(rows, row, target)));
            }
            if (pairs.isEmpty()) {
                throw rows.problem("the file names no pair");
            }
            return List.copyOf(pairs);
        });
    }

    private static int column(Row header, String name) {
        return header.texts().stream()
                .map(text -> text.toLowerCase(Locale.ROOT))
                .toList()
                .indexOf(name);
    }

    private static boolean isTitle(Row row) {
        return row.filled() < 2 && row.text(0).contains(" ");
    }

    private static Row firstEntry(Rows rows, Predicate<Row> isTitle) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            if (!row.isComment() && !isTitle.test(row)) {
                return row;
            }
        }
        throw rows.problem("the file names no gene");
    }

    private static void add(List<String> genes, Rows rows, Row row, String id) {
        if (genes.size() == Limits.GENES) {
            throw rows.problem(row.line(), "the list passes the limit of " + Limits.GENES + " genes");
        }
        genes.add(id);
    }

    private static String id(Rows rows, Row row, int column) {
        return TextCells.unguard(rows.name(row, column));
    }
}
