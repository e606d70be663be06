package org.kmrank.curves;

import java.util.Locale;

/** A plain word for the shape of a curve. */
public enum Response {
    UP,
    DOWN,
    TRANSIENT_UP,
    TRANSIENT_DOWN,
    RHYTHMIC,
    COMPLEX,
    FLAT,
    /** Of a gene without a curve. */
    UNKNOWN;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** As in the tables; empty if unknown. */
    public String label() {
        return this == UNKNOWN ? "" : label;
    }
}
