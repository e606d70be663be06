package org.kmrank.io.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The top of a table: the row that names its columns, and what the format says around it.
 *
 * @param format the name of a recognised format, or empty
 * @param skipped the number of title and comment lines above the header
 * @param firstSample the columns before this one are known to hold no samples
 * @param titles GEO's row of sample titles
 * @param traits rows that describe the samples, such as their time
 * @param genes the first rows of genes; the rest are still to be read
 * @param promisedGenes the number of genes that the file says it has, or -1
 */
public record Header(
        Row row,
        String format,
        int skipped,
        int firstSample,
        @Nullable Row titles,
        List<Row> traits,
        List<Row> genes,
        long promisedGenes) {
    static final String GEO = "GEO series matrix";
    /** Its downloads leave a value under the cutoff blank. */
    static final String ATLAS = "Expression Atlas, blanks read as 0";

    public static final Pattern TIME_LABEL =
            Pattern.compile("(?i)(time([ ._]?points?)?|minutes?|hours?|days?)(\\W.*)?");

    private static final Pattern WORD = Pattern.compile("(?i)(?!inf(inity)?$)\\d*\\p{L}");
    private static final int HEAD_ROWS = 100;
    private static final Set<String> CLUSTERING_ROWS = Set.of("EWEIGHT", "EORDER");
    private static final Pattern ID_LABEL = Pattern.compile("(?i)|unnamed: \\d+|\\D*(gene|probe|transcript|feature|"
            + "protein|symbol|name|locus|orf|accession|ensembl|entrez|(?<![a-z])id|id(?![a-z]))\\D*");

    public static Header read(Rows rows) {
        List<Row> head = new ArrayList<>();
        List<Row> traits = new ArrayList<>();
        Row titles = null;
        boolean isGeo = false;
        for (Row row = rows.next(); row != null; row = head.size() < HEAD_ROWS ? rows.next() : null) {
            String first = row.text(0);
            if (new String(row.chars()).indexOf(0) >= 0) {
                throw rows.problem(row.line(), "this is not text; save the table as UTF-8 text, gzip or xlsx");
            } else if (!head.isEmpty() || !(first.startsWith("!S") || first.startsWith("!series_"))) {
                head.add(row);
            } else if (first.equals("!Sample_title")) {
                titles = row;
            } else if (first.startsWith("!Sample_characteristics")) {
                traits.add(row);
            } else {
                isGeo |= first.equals("!series_matrix_table_begin");
            }
        }
        if (head.isEmpty()) {
            throw rows.problem("the file is empty, or has no table");
        }
        if (head.size() > 2 && head.getFirst().text(0).matches("#1\\.[23]")) {
            return gct(rows, head);
        }
        int at = position(head);
        int firstGene = at + 1;
        String format = isGeo ? GEO : isAtlas(head.subList(0, at)) ? ATLAS : "";
        for (; firstGene < head.size(); firstGene++) {
            Row row = head.get(firstGene);
            if (CLUSTERING_ROWS.contains(row.text(0))) {
                format = "PCL";
            } else if (TIME_LABEL.matcher(row.text(0)).matches() || describesSamples(row, head.getLast())) {
                traits.add(row);
            } else {
                break;
            }
        }
        return new Header(head.get(at), format, at, 0, titles, traits, head.subList(firstGene, head.size()), -1);
    }

    private static boolean isAtlas(List<Row> above) {
        String text = above.stream().flatMap(row -> row.texts().stream()).collect(Collectors.joining(" "));
        return text.startsWith("# Expression Atlas") && (text.contains("TPM") || text.contains("FPKM"));
    }

    /** A row of words alone, above rows with numbers. */
    private static boolean describesSamples(Row row, Row below) {
        return !row.isComment()
                && row.extent() > 2
                && row.extent() >= below.extent()
                && NumberCells.countIn(below) > 1
                && row.texts().stream()
                        .skip(1)
                        .allMatch(text -> WORD.matcher(text).lookingAt()
                                && !NumberCells.isNumber(text)
                                && !NumberCells.isMissing(text));
    }

    /** Whether a cell reads like the heading of a column of ids, and not like an id or a sample. */
    public static boolean isIdLabel(String text) {
        return text.length() < 100 && ID_LABEL.matcher(text).matches();
    }

    /** GCT's second line counts genes and samples and, from version 1.3, the columns and rows that describe them. */
    private static Header gct(Rows rows, List<Row> head) {
        Row sizes = head.get(1);
        String version = head.getFirst().text(0).substring(1);
        boolean hasTraits = version.equals("1.3");
        if (!IntStream.range(0, hasTraits ? 4 : 2).allMatch(i -> sizes.text(i).matches("\\d{1,9}"))) {
            throw rows.problem(sizes.line(), "GCT " + version + " needs the table's sizes here");
        }
        int firstSample = 1 + (hasTraits ? Integer.parseInt(sizes.text(2)) : 1);
        int firstGene = Math.min(head.size(), 3 + (hasTraits ? Integer.parseInt(sizes.text(3)) : 0));
        return new Header(
                head.get(2),
                "GCT " + version,
                0,
                firstSample,
                null,
                head.subList(3, firstGene),
                head.subList(firstGene, head.size()),
                Long.parseLong(sizes.text(0)));
    }

    /** The first row that fills over half the table's width, unless it fits badly and a header follows it. */
    static int position(List<Row> head) {
        int[] extents = head.stream()
                .filter(row -> !row.isComment() && row.filled() > 1)
                .mapToInt(Row::extent)
                .sorted()
                .toArray();
        int width = extents.length == 0 ? 1 : extents[extents.length / 2];
        int[] wide = IntStream.range(0, head.size())
                .filter(i -> 2 * head.get(i).filled() > Math.min(width, 2 * width - 3))
                .toArray();
        for (int i = 0; i < wide.length; i++) {
            Row row = head.get(wide[i]);
            boolean fits = !row.isComment() && row.extent() >= width - 1 && row.extent() <= width;
            if (i + 1 == wide.length || !namesColumns(head.get(wide[i + 1]), row, fits)) {
                return wide[i];
            }
        }
        return 0;
    }

    /** Under a row that fits, the true header is headed like the ids, and it or the row above is all words. */
    private static boolean namesColumns(Row row, Row above, boolean isUnderFittingRow) {
        boolean isHeadedLikeIds = !row.isEmpty(0) && isIdLabel(row.text(0));
        long words = row.texts().stream()
                .filter(text -> !NumberCells.isNumber(text) && !NumberCells.isMissing(text))
                .count();
        boolean isUnderTitle =
                !isIdLabel(above.text(0)) && new String(above.chars()).chars().noneMatch(Character::isDigit);
        return isUnderFittingRow
                ? isHeadedLikeIds && (words == row.extent() || isUnderTitle)
                : isHeadedLikeIds || row.isComment() || words >= Math.max(2, row.extent() - 1);
    }
}
