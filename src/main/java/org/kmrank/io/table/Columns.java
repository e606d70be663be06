package org.kmrank.io.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.text.Words;

/**
 * What each column of a table holds.
 *
 * @param width the number of columns that have a header
 * @param names the headers, by column, of the symbols and descriptions that results repeat
 * @param annotations the headers of the other columns that describe genes
 */
public record Columns(
        int id, int width, List<SampleColumn> samples, SortedMap<Integer, String> names, List<String> annotations) {
    /** Descriptions of genes that can be numbers. */
    private static final Pattern ANNOTATION = Pattern.compile("(?i)gweight|gorder|chr(om(osome)?)?|start|end|stop|"
            + "strand|(\\D*[ ._]|gene|exon|eff)?length|width|description|notes?|comments?|total|sum|(base)?mean|"
            + "average|log2?fc|[pq][ ._-]?val(ue)?|padj|fdr|entrez\\D*|(\\D*[ ._]|gene|tax)?(id|symbol)|gene|(gene[ ._]?)?names?|"
            + ".*(peptides|sequence coverage|ms/ms|\\bpsms\\b).*");

    private static final Pattern LOCATION = Pattern.compile("(?i)chr(om(osome)?)?|start|end|stop|strand");
    /** These name genes even where they are numbers, or the first rows have none. */
    private static final Pattern NAME = Pattern.compile("(?i)entrez\\D*|\\D*(symbol|name|description)s?");

    private static final int MOST_NAMES = 8;

    private static final Pattern ROW_NUMBERS = Pattern.compile("(?i)|x|#|no\\.?|row|index|unnamed: 0");
    private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d.,]*");

    private enum Cells {
        NUMBERS,
        TEXT,
        MISSING
    }

    public static Columns of(Header header, Rows rows) {
        List<Row> genes = header.genes().stream()
                .filter(row -> !row.isComment() && row.filled() > 1)
                .toList();
        if (header.row().extent() < 2) {
            throw rows.problem(
                    header.row().line(),
                    "no columns were found; they must be divided by tabs, commas, semicolons or spaces");
        }
        if (genes.isEmpty()) {
            throw rows.problem(header.row().line(), "no gene with values follows the header");
        }
        List<String> names = new ArrayList<>(header.row().texts());
        int shift = isOneShort(header.row(), genes) ? 1 : 0;
        if (shift == 1) {
            names.addFirst("");
        } else if (isGene(names, genes)) {
            throw rows.problem(
                    header.row().line(),
                    "this reads like the values of a gene; add a header line or, if this is one, name its first "
                            + "cell 'gene'");
        }
        List<Cells> cells = IntStream.range(0, names.size())
                .mapToObj(column -> cells(genes, column, names.get(column)))
                .toList();
        int id = idColumn(names, cells, genes);
        if (id < 0) {
            throw rows.problem(header.row().line(), "no column holds gene ids; put them in the first column");
        }
        // A column of text among like-named columns of numbers is a sample with bad cells, and is reported as such.
        Set<String> sampleShapes = IntStream.range(0, names.size())
                .filter(column -> column != id && (cells.get(column) == Cells.NUMBERS || !hasNumbers(cells, id)))
                .mapToObj(column -> shape(names.get(column)))
                .filter(shape -> shape.contains("0"))
                .collect(Collectors.toSet());
        List<SampleColumn> samples = new ArrayList<>();
        SortedMap<Integer, String> geneNames = new TreeMap<>();
        Set<String> taken = new HashSet<>();
        List<String> annotations = new ArrayList<>();
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column);
            if (column == id || (name.isEmpty() && (column < id || cells.get(column) == Cells.MISSING))) {
                continue;
            }
            if (column < header.firstSample()
                    || ANNOTATION.matcher(Words.excerpt(name)).matches()
                    || (cells.get(column) == Cells.TEXT && !sampleShapes.contains(shape(name)))) {
                boolean namesGenes = cells.get(column) == Cells.TEXT
                        ? !LOCATION.matcher(name).matches()
                        : NAME.matcher(Words.excerpt(name)).matches();
                if (namesGenes && !name.isEmpty() && geneNames.size() < MOST_NAMES) {
                    geneNames.put(column, name);
                } else {
                    annotations.add(name.isEmpty() ? "column " + (column + 1) : name);
                }
            } else if (name.isEmpty()) {
                throw rows.problem(header.row(), column - shift, "this column has values but no header");
            } else {
                String text = rows.name(header.row(), column - shift);
                Row titles = header.titles();
                samples.add(
                        new SampleColumn(column, text, unique(text, taken), titles == null ? "" : titles.text(column)));
            }
        }
        if (samples.isEmpty()) {
            throw rows.problem(genes.getFirst().line(), "no column holds measurements");
        }
        return new Columns(id, names.size(), samples, geneNames, annotations);
    }

    /** The first column with a header keeps it, and the later ones become header.dup2, header.dup3 and so on. */
    private static String unique(String header, Set<String> taken) {
        String name = header;
        for (int copy = 2; !taken.add(name); copy++) {
            name = header + ".dup" + copy;
        }
        return name;
    }

    /** The samples whose header or title has a match; all, if there is no expression. */
    public List<SampleColumn> select(Rows rows, @Nullable String regex) {
        Pattern wanted;
        try {
            wanted = Pattern.compile(regex == null ? "" : regex);
        } catch (PatternSyntaxException problem) {
            throw new InputException(
                    "--columns: " + Words.quote(problem.getPattern()) + " is no regular expression ("
                            + problem.getDescription() + ").",
                    problem);
        }
        List<SampleColumn> selected = samples.stream()
                .filter(sample -> wanted.matcher(sample.header()).find()
                        || (!sample.title().isEmpty()
                                && wanted.matcher(sample.title()).find()))
                .toList();
        if (selected.isEmpty()) {
            throw rows.problem("--columns " + Words.quote(wanted.pattern())
                    + " matches none of the sample columns, which are "
                    + Words.list(samples.stream().map(SampleColumn::header).toList()));
        }
        if (selected.size() > Limits.SAMPLES) {
            throw rows.problem("its " + selected.size() + " samples pass the limit of " + Limits.SAMPLES
                    + "; choose some with --columns");
        }
        return selected;
    }

    private static boolean hasNumbers(List<Cells> cells, int id) {
        return IntStream.range(0, cells.size()).anyMatch(column -> column != id && cells.get(column) == Cells.NUMBERS);
    }

    /** R writes no header above its row names. */
    private static boolean isOneShort(Row header, List<Row> genes) {
        long longer = genes.stream()
                .filter(row -> row.extent() == header.extent() + 1)
                .count();
        return 2 * longer > genes.size() && (!Header.isIdLabel(header.text(0)) || cells(genes, 1, "") == Cells.TEXT);
    }

    /** A row of numbers is a gene if its first cell is built like the ids below it, or they make no order of times. */
    private static boolean isGene(List<String> names, List<Row> genes) {
        List<String> rest = names.subList(1, names.size());
        String first = names.getFirst();
        if (Header.isIdLabel(first)
                || Header.TIME_LABEL.matcher(first).matches()
                || NumberCells.isNumber(first)
                || !rest.stream().allMatch(text -> NumberCells.isNumber(text) || NumberCells.isMissing(text))) {
            return false;
        }
        double[] numbers = rest.stream()
                .filter(NumberCells::isNumber)
                .mapToDouble(NumberCells::valueOf)
                .distinct()
                .toArray();
        return genes.stream()
                        .anyMatch(row ->
                                shape(first).contains("0") && shape(row.text(0)).equals(shape(first)))
                || (numbers.length == 1 && rest.size() >= Series.MIN_TIMES)
                || !Arrays.equals(numbers, Arrays.stream(numbers).sorted().toArray());
    }

    /** The first column that is not empty, unless it holds a sample, row numbers or descriptions; -1 if none does. */
    private static int idColumn(List<String> names, List<Cells> cells, List<Row> genes) {
        int first = cells.getFirst() == Cells.MISSING && names.getFirst().isEmpty() && names.size() > 2 ? 1 : 0;
        String name = names.get(first);
        boolean isSample = cells.get(first) == Cells.NUMBERS
                && shape(name).contains("0")
                && shape(name).equals(shape(names.get(first + 1)));
        boolean countsRows =
                cells.get(first + 1) == Cells.TEXT && ROW_NUMBERS.matcher(name).matches() && isWhole(genes, first);
        if (isSample || countsRows) {
            return cells.indexOf(Cells.TEXT);
        }
        boolean isProse = !Header.isIdLabel(name)
                && genes.stream().anyMatch(row -> row.text(first).contains(" "));
        return isProse
                ? IntStream.range(first + 1, names.size())
                        .filter(column -> cells.get(column) == Cells.TEXT && Header.isIdLabel(names.get(column)))
                        .findFirst()
                        .orElse(first)
                : first;
    }

    private static boolean isWhole(List<Row> genes, int column) {
        return genes.stream().allMatch(row -> row.text(column).matches("\\d+"));
    }

    private static Cells cells(List<Row> genes, int column, String name) {
        int numbers = 0;
        int texts = 0;
        // A few numbers settle it, which spares most columns the rest of the rows.
        for (int i = 0; i < genes.size() && (texts > 0 || numbers < 3); i++) {
            String text = genes.get(i).text(column);
            if (NumberCells.isNumber(text)) {
                numbers++;
            } else if (!NumberCells.isMissing(text)) {
                texts++;
            }
        }
        if (numbers + texts == 0) {
            return Cells.MISSING;
        }
        // Any number under a header that may be a time makes the text beside it a fault to report.
        return numbers > texts || (numbers > 0 && shape(name).contains("0")) ? Cells.NUMBERS : Cells.TEXT;
    }

    /** The text with 0 for each number. */
    public static String shape(String text) {
        return NUMBER.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("0");
    }
}
