package org.kmrank.report;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.io.Json;

/** What every report says of its run. run.js shows it. */
final class RunData {
    private RunData() {}

    /** Takes the lines on how the input was read, and those on how it was then treated. */
    static Json of(String version, List<Remark> summary, List<Remark> notes, String methods) {
        return new Json()
                .put("version", version)
                .put("warnings", sentences(Stream.concat(summary.stream(), notes.stream()), true))
                .put("summary", sentences(summary.stream(), false))
                .put("notes", sentences(notes.stream(), false))
                .put("methods", methods);
    }

    private static List<String> sentences(Stream<Remark> remarks, boolean areWarnings) {
        return remarks.filter(remark -> (remark.level() == Remark.Level.WARNING) == areWarnings)
                .map(Remark::sentence)
                .toList();
    }

    static Json design(Series series) {
        Sampling sampling = series.course().sampling();
        return new Json()
                .put("name", series.name())
                .put(
                        "unit",
                        switch (series.transform()) {
                            case AUTO, NONE -> "Expression";
                            case LOG2 -> "Log2 expression";
                            case COUNTS -> "Log2 normalised counts";
                        })
                .put("times", sampling.times())
                .put(
                        "timeOfSample",
                        IntStream.range(0, sampling.sampleCount())
                                .map(sampling::timeIndex)
                                .toArray());
    }
}
