package org.kmrank.engine;

/** A card gave an answer that the processor does not confirm, so none of its answers may be used. */
public final class DisagreementException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What differs, without the advice. */
    private final String failure;

    public DisagreementException(String failure) {
        super("The card computes wrongly: " + failure
                + "; use --backend cpu, and please report what kmrank devices --check prints.");
        this.failure = failure;
    }

    public String failure() {
        return failure;
    }
}
