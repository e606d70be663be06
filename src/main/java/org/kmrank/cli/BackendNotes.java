package org.kmrank.cli;

import org.kmrank.api.BackendListener;
import org.kmrank.data.Remark;

/** Tells the user where a command runs. */
class BackendNotes implements BackendListener {
    private final Kmrank kmrank;

    BackendNotes(Kmrank kmrank) {
        this.kmrank = kmrank;
    }

    @Override
    public void starting(double flops) {
        kmrank.startup().expect(flops);
        kmrank.startup().settle();
    }

    @Override
    public void running(String description) {
        kmrank.note("Running on " + description + ".");
    }

    @Override
    public void fellBack(Remark warning) {
        kmrank.note(warning);
    }
}
