package org.kmrank.data;

import java.util.Locale;

/** Whether a gene takes part in an analysis, or why it was set aside. */
public enum GeneStatus {
    OK,
    /** Every cell is missing. */
    NO_VALUES,
    /** Seen at fewer than three times, or at under a third of them. */
    TOO_FEW_VALUES,
    CONSTANT,
    /** Counts too low to show anything but counting noise. */
    TOO_FEW_READS,
    /** Values beyond 1e100, or varying by less than 1e-100, whose squares and their sums a double cannot hold. */
    OUT_OF_RANGE,
    /** Every fit that held the gene turned non-finite. */
    FIT_FAILED;

    /** Why a gene was set aside, in plain words; empty if it was not. */
    public String reason() {
        return switch (this) {
            case OK -> "";
            case NO_VALUES -> "no values";
            case TOO_FEW_VALUES -> "too few values";
            case CONSTANT -> "constant";
            case TOO_FEW_READS -> "too few reads";
            case OUT_OF_RANGE -> "values out of range";
            case FIT_FAILED -> "no usable fit";
        };
    }

    /** The word in the {@code status} column. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
