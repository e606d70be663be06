package org.kmrank.io.design;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.io.table.SampleColumn;
import org.kmrank.text.Words;

/**
 * What the headers, the options or a sheet say of the samples, as far as it was understood.
 *
 * @param source where the times came from, in words
 * @param unit that of the times, if it was given
 * @param refusal why it can't be used, if so
 */
record Draft(
        List<Placement> placements,
        String source,
        @Nullable Unit unit,
        List<Remark> remarks,
        @Nullable InputException refusal) {
    /** Gives the baseline to the series that lack one, and says so. */
    Draft withBaselineShared() {
        List<Placement> shared = Design.withBaselineShared(placements);
        Set<Placement> before = Set.copyOf(placements);
        List<Placement> moved =
                shared.stream().filter(one -> !before.contains(one)).toList();
        if (moved.isEmpty()) {
            return this;
        }
        Remark remark = Remark.info("Taken for the baseline of "
                + Words.list(List.copyOf(Placement.bySeries(moved).keySet())) + ": " + Placement.names(moved) + ".");
        return new Draft(
                shared.stream().distinct().toList(),
                source,
                unit,
                Stream.concat(remarks.stream(), Stream.of(remark)).toList(),
                refusal);
    }

    static Draft unknown(List<SampleColumn> samples, InputException refusal) {
        return new Draft(
                samples.stream().map(sample -> Placement.at(sample, Double.NaN)).toList(),
                "",
                null,
                List.of(),
                refusal);
    }
}
