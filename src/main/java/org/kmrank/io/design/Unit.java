package org.kmrank.io.design;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units that may follow a time, shortest first. */
enum Unit {
    SECONDS(1, "s sec secs second seconds"),
    MINUTES(60, "min mins mn minute minutes mpi"),
    /** Minutes beside hours, but months beside weeks. */
    M(60, "m"),
    HOURS(3_600, "h hr hrs hour hours hpi hpf hpa hpt hai"),
    DAYS(86_400, "d day days dpi dpf dpa dpc dap dag dai"),
    WEEKS(604_800, "w wk wks week weeks wpi"),
    MONTHS(2_629_800, "mo month months"),
    YEARS(31_557_600, "y yr yrs year years");

    private final BigDecimal length;
    private final String spellings;

    Unit(int length, String spellings) {
        this.length = BigDecimal.valueOf(length);
        this.spellings = " " + spellings + " ";
    }

    static @Nullable Unit spelled(String word) {
        for (Unit unit : values()) {
            if (unit.spellings.contains(" " + word + " ")) {
                return unit;
            }
        }
        return null;
    }

    /** Decimal arithmetic makes 0.1 h exactly 6 min. */
    BigDecimal convert(BigDecimal amount, Unit target) {
        return amount.multiply(length).divide(target.length, MathContext.DECIMAL128);
    }

    /** What follows a time on a plot; empty for no unit. */
    static String symbol(@Nullable Unit unit) {
        return switch (unit) {
            case null -> "";
            case SECONDS -> "s";
            case MINUTES -> "min";
            case HOURS -> "h";
            default -> unit.name().toLowerCase(Locale.ROOT);
        };
    }

    /** What follows the source of the times in a summary. */
    static String phrase(@Nullable Unit unit) {
        return unit == null ? "" : ", in " + unit.name().toLowerCase(Locale.ROOT);
    }
}
