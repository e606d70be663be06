package org.kmrank.compare;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.score.Design;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.Measurements;
import org.kmrank.score.OwnCourses;
import org.kmrank.score.Question;
import org.kmrank.score.Question.Disturbance;

/**
 * The units of a comparison with subjects: each subject under each condition. Units differ by a level and a course of
 * their own, which are noise. A subject that is in several series also has a level that cancels between them.
 */
final class Units {
    private static final double[] LEVELS = {0, 0.6, 5, 60};

    private final Design design;
    private final Factor units;
    private final List<double[]> pairedSubjects;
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
        Factor subjects = Factor.of(samples, Sample::subject);
        pairedSubjects = IntStream.range(0, design.hasSubjects() ? subjects.count() : 0)
                .filter(subject -> isPaired.test(samples.get(subjects.members(subject)[0])))
                .mapToObj(subjects.columns()::get)
                .toList();
        // Where each sample is a unit by itself, its own level is plain noise.
        areReplicated = design.hasSubjects() && units.count() > seriesCount && units.count() < design.size();
        ownCourses = areReplicated ? OwnCourses.of(genes, units) : List.of();
    }

    /** Whether the units' levels could as well be a step within a series, as where most units were sampled once. */
    boolean hideShapes() {
        List<double[]> groups = design.groupOfSample().columns();
        return areReplicated
                && units.count() + groups.size() - design.rank(Design.join(units.columns(), groups))
                        > design.series().count();
    }

    /** What a test of any difference allows. */
    Question forLevels() {
        return new Question(
                Design.join(design.batchLevels(), pairedSubjects),
                areReplicated ? Design.join(List.of(new Disturbance(units.columns(), LEVELS)), ownCourses) : List.of(),
                null);
    }

    /** What a test of shape allows: any level for each series and each unit. */
    Question forShapes() {
        return new Question(
                Design.join(
                        Design.join(design.levels(), design.series().columns()),
                        areReplicated ? units.columns() : List.of()),
                ownCourses,
                null);
    }
}
