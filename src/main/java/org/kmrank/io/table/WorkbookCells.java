package org.kmrank.io.table;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Turns the cells of a workbook into text: numbers in full, and dates and clock times as they were typed. */
final class WorkbookCells {
    private enum Shown {
        NUMBER,
        DATE,
        CLOCK
    }

    private static final DateTimeFormatter AS_TYPED = DateTimeFormatter.ofPattern("d-MMM", Locale.ENGLISH);
    /** A clock time alone has no date, or the day before the calendar starts. */
    private static final Pattern ISO_CLOCK =
            Pattern.compile("(?:1899-12-3[01])?T?(\\d\\d:\\d\\d(:\\d\\d)?)(\\.\\d+)?Z?");

    private static final Pattern ISO_DATE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(T.*)?");

    private final Map<Integer, Shown> formats = new HashMap<>();

    String text(@Nullable Cell cell) {
        if (cell == null) {
            return "";
        }
        if (cell.getValue() instanceof BigDecimal number) {
            Integer format = cell.getDataFormatId();
            return switch (format == null
                    ? Shown.NUMBER
                    : formats.computeIfAbsent(format, id -> shown(id, cell.getDataFormatString()))) {
                case NUMBER -> cell.getRawValue();
                case DATE -> AS_TYPED.format(cell.asDate());
                case CLOCK -> clock(number.doubleValue());
            };
        }
        if (cell.getType() == CellType.FORMULA && cell.getValue() == null) {
            // Never computed, which is not the same as missing.
            return "=" + cell.getFormula();
        }
        String text = Objects.toString(cell.getValue(), Objects.toString(cell.getRawValue(), ""));
        return cell.getType() == CellType.ERROR ? fromIso(text) : text;
    }

    /** Built-in formats go by their number (ECMA-376, part 1, 18.8.30), as those of East Asia have no code in the file. */
    private static Shown shown(int id, @Nullable String code) {
        if (code != null) {
            String letters = code.replaceAll("\"[^\"]*\"|\\[(?![hms]+])[^]]*]|\\\\.|(?i:standard)", "");
            return letters.matches("(?is).*(d|mmm|y).*")
                    ? Shown.DATE
                    : letters.matches("(?is).*[hs].*") ? Shown.CLOCK : Shown.NUMBER;
        }
        if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47)) {
            return Shown.CLOCK;
        }
        return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Shown.DATE : Shown.NUMBER;
    }

    private static String clock(double days) {
        Duration time = Duration.ofSeconds(
                Math.round(Math.abs(days) * Duration.ofDays(1).toSeconds()));
        String text = String.format(
                Locale.ROOT,
                "%s%d:%02d:%02d",
                days < 0 ? "-" : "",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart());
        return text.replaceFirst(":00$", "");
    }

    private static String fromIso(String text) {
        Matcher clock = ISO_CLOCK.matcher(text);
        Matcher date = ISO_DATE.matcher(text);
        return clock.matches()
                ? clock.group(1)
                : date.matches() ? AS_TYPED.format(LocalDate.parse(date.group(1))) : text;
    }
}
