package org.kmrank.compare;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.kmrank.data.Sample;
import org.kmrank.score.Design;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.Measurements;
import org.kmrank.score.OwnCourses;
import org.kmrank.score.Question;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.score.Terms;

/**
 * The units of a comparison with subjects: each subject under each condition. Units differ by a level and a course of
 * their own, which are noise. A subject that is in several series also has a level that cancels between them.
 */
final class Units {
    private static final double[] LEVELS = {0, 0.6, 5, 60};

    private final Design design;
    private final Factor units;
    private final Terms ofPairedSubjects;
    private final boolean areReplicated;
    private final List<Disturbance> ownCourses;

    Units(Measurements genes, int seriesCount) {
        design = genes.design();
        List<Sample> samples = design.sampling().samples();
        Map<String, Long> seriesOfSubject = samples.stream()
                .filter(sample -> !sample.series().isEmpty())
                .map(sample -> List.of(sample.subject(), sample.series()))
                .distinct()
                .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()));
        Predicate<Sample> isPaired = sample -> seriesOfSubject.getOrDefault(sample.subject(), 0L) > 1;
        units = Factor.of(samples, sample -> List.of(sample.subject(), isPaired.test(sample) ? sample.series() : ""));
        ofPairedSubjects =
                design.levelsOf(sample -> design.hasSubjects() && isPaired.test(sample) ? sample.subject() : null);
        // Where each sample is a unit by itself, its own level is plain noise.
        areReplicated = design.hasSubjects() && units.count() > seriesCount && units.count() < design.size();
        ownCourses = areReplicated ? OwnCourses.of(genes, units) : List.of();
    }

    /** Whether the units' levels could as well be a step within a series, as where most units were sampled once. */
    boolean hideShapes() {
        Factor groups = design.groupOfSample();
        return areReplicated
                && units.count()
                                + groups.count()
                                - new Terms(units, List.of()).and(groups).rank()
                        > design.series().count();
    }

    /** What a test of any difference allows. */
    Question forLevels() {
        return new Question(
                ofPairedSubjects,
                areReplicated
                        ? Design.join(
                                List.of(new Disturbance(List.of(Design.ones(design.size())), units, LEVELS)),
                                ownCourses)
                        : List.of(),
                null);
    }

    /** What a test of shape allows: any level for each series and each unit. */
    Question forShapes() {
        // A subject's level is the sum of those of its units.
        Terms levels = areReplicated ? new Terms(units, design.batchLevels()) : design.levels();
        return new Question(levels.and(design.series().columns()), ownCourses, null);
    }
}
