package org.kmrank.bench;

import java.util.Locale;

/** A back end disagrees with an independent answer, so its speed would mean nothing. */
public final class WrongAnswerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Back ends agree to 1e-8 on well-posed problems; a shape with hardly more cells than parameters is not one. */
    private static final double TOLERANCE = 1e-6;

    private WrongAnswerException(String message) {
        super(message);
    }

    static void unless(boolean isRight, String device, String fault) {
        if (!isRight) {
            throw new WrongAnswerException("No speed is given, because " + device + " answers wrongly: " + fault + ".");
        }
    }

    /** Returns the difference, relative to the expected value or to 1 if that is larger. NaN is never close. */
    static double unlessClose(double actual, double expected, String device, String what) {
        double error = Math.abs(actual - expected) / Math.max(1, Math.abs(expected));
        if (!(error <= TOLERANCE)) {
            unless(false, device, String.format(Locale.ROOT, "%s is %.9g, not %.9g", what, actual, expected));
        }
        return error;
    }
}
