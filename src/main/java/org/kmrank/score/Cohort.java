package org.kmrank.score;

import static org.kmrank.stats.Orthonormal.addScaled;
import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sample;
import org.kmrank.engine.Components;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.Solver;
import org.kmrank.engine.Workers;
import org.kmrank.model.Fit;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.GroupFits.KernelFit;
import org.kmrank.score.GroupFits.Loss;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.LogSum;
import org.kmrank.stats.Orthonormal;

/**
 * Reduces a gene of many samples, exactly and in linear time, to what its groups say. Each subject has a precision P of
 * its own. The few columns C that subjects share are the nuisance, the shared disturbances and the groups. Missing cells,
 * and then all but the groups, are eliminated from the mixed model's equations C' P C b = C' P x.
 */
final class Cohort implements Solver {
    /** A pivot that has lost all but this share of its column's squares is redundant. */
    static final double REDUNDANT = 1e-9;

    private final int size;
    private final Orthonormal nuisance;
    private final List<Disturbance> disturbances;
    private final double[] level;
    private final double levelVariance;
    private final List<int[]> subjects;
    private final boolean hasManySubjects;

    /** For each sample, the columns in which it is not 0, and its figures there. */
    private final int[][] places;

    private final double[][] figures;
    private final double[] columnSquares;

    /** Where the shared disturbances and the groups start among the columns. The gene's level comes last. */
    private final int firstRandom;

    private final int firstGroup;
    private final int last;
    private final List<Noise> noises;

    /** Takes the weights of the gene's level and, for each noise, the variance of each disturbance. */
    Cohort(
            Design design,
            double[] weights,
            Question question,
            double[] level,
            List<double[]> choices,
            Workers workers) {
        size = design.size();
        this.level = level;
        levelVariance = dot(level, level);
        nuisance = question.nuisance().span(weights);
        disturbances = question.disturbances().stream()
                .map(own -> own.weighted(weights))
                .toList();
        subjects = design.hasSubjects()
                ? Factor.of(design.sampling().samples(), Sample::subject).members()
                : IntStream.range(0, size).mapToObj(s -> new int[] {s}).toList();
        hasManySubjects = design.hasManySubjects();
        List<double[]> columns =
                new ArrayList<>(Geometry.weighted(question.nuisance().columns(), weights));
        firstRandom = columns.size();
        disturbances.stream().filter(Disturbance::isShared).forEach(own -> columns.addAll(own.columns()));
        firstGroup = columns.size();
        columns.addAll(Geometry.weighted(design.groupOfSample().columns(), weights));
        last = columns.size();
        columnSquares =
                columns.stream().mapToDouble(column -> dot(column, column)).toArray();
        places = new int[size][];
        figures = new double[size][];
        Arrays.setAll(
                places,
                s -> IntStream.range(0, last)
                        .filter(c -> columns.get(c)[s] != 0)
                        .toArray());
        Arrays.setAll(
                figures,
                s -> Arrays.stream(places[s])
                        .mapToDouble(c -> columns.get(c)[s])
                        .toArray());
        int groupFreedom = nuisance.beyond(columns.subList(firstGroup, last)).rank();
        noises = workers.map(choices, choice -> new Noise(choice, groupFreedom));
    }

    /** For each noise, the R that takes a course over the groups to z. */
    List<DMatrixRMaj> roots() {
        return noises.stream()
                .map(noise ->
                        CommonOps_DDRM.transpose(noise.seen.map(Math::sqrt).scaledVectors(), null))
                .toList();
    }

    @Override
    public int freedom() {
        return size - nuisance.rank();
    }

    @Override
    public Gene[] solve(double[] values, int count) {
        double[] x = HostScorer.filled(values);
        List<Gap> gaps = gaps(values);
        double ofLevel = dot(level, x);
        double faint = HostScorer.faint(x);
        Gene[] genes = new Gene[count];
        Arrays.setAll(genes, j -> noises.get(j).solve(x, gaps, ofLevel, faint));
        return genes;
    }

    /** The places of a gene's missing cells among the samples of one subject. */
    private record Gap(int subject, int[] places) {}

    private List<Gap> gaps(double[] values) {
        List<Gap> gaps = new ArrayList<>();
        int[] places = new int[size];
        for (int subject = 0; subject < subjects.size(); subject++) {
            int[] samples = subjects.get(subject);
            int count = 0;
            for (int i = 0; i < samples.length; i++) {
                places[count] = i;
                count += Double.isNaN(values[samples[i]]) ? 1 : 0;
            }
            if (count > 0) {
                gaps.add(new Gap(subject, Arrays.copyOf(places, count)));
            }
        }
        return gaps;
    }

    @Override
    public Gene[] agreed(double[] values, Gene[] gene, int noise, Fit best, double variance) {
        if (!hasManySubjects) {
            return gene;
        }
        Noise own = noises.get(noise);
        List<Gap> gaps = gaps(values);
        double[] course = new double[size];
        own.addCourse(((KernelFit) best).course(), course);
        Arrays.setAll(course, s -> Double.isNaN(values[s]) ? 0 : course[s]);
        own.removeNuisance(course, gaps);
        double[] x = HostScorer.filled(values);
        own.removeNuisance(x, gaps);
        double[] weights = own.timesPrecision(course);
        gaps.forEach(gap -> own.ofSubjects[gap.subject].leaveOut(gap.places, weights));
        double share = new SubjectSpread(bySubject(weights, x), bySubject(weights, course))
                .shareLeft((gene[noise].flat().squares() - best.squares()) / variance, variance);
        return share == 1
                ? gene
                : Arrays.stream(gene).map(of -> ((GroupFits) of).faded(share)).toArray(Gene[]::new);
    }

    private double[] bySubject(double[] weights, double[] x) {
        double[] sums = new double[subjects.size()];
        for (int subject = 0; subject < sums.length; subject++) {
            for (int s : subjects.get(subject)) {
                sums[subject] += weights[s] * x[s];
            }
        }
        return sums;
    }

    @Override
    public Gene turn(double[] values, DMatrixRMaj basis, double squares) {
        double[] x = HostScorer.filled(values);
        double least = HostScorer.faint(x);
        nuisance.removeFrom(x);
        double[] z = new double[basis.numCols];
        addScaled(Math.sqrt(squares) / Math.sqrt(dot(x, x) + least), GroupFits.along(basis, x), z);
        return new GroupFits(freedom(), squares, 0, Components.FAINT * squares, z, List.of(), 0, 0);
    }

    @Override
    public double[] draw(int noise, RandomGenerator random) {
        double[] x = new double[size];
        Arrays.setAll(x, _ -> random.nextGaussian());
        for (int j = 0; j < disturbances.size(); j++) {
            Factor owners = disturbances.get(j).owners();
            double deviation = Math.sqrt(noises.get(noise).variances[j]);
            for (double[] column : disturbances.get(j).columns()) {
                double[] u = new double[owners.count()];
                Arrays.setAll(u, _ -> deviation * random.nextGaussian());
                for (int s = 0; s < size; s++) {
                    x[s] += column[s] * u[owners.classes()[s]];
                }
            }
        }
        return x;
    }

    @Override
    public void addCourse(double[] x, int noise, Kernel kernel, double c, RandomGenerator random) {
        DMatrixRMaj y = new DMatrixRMaj(kernel.strengths().length, 1);
        Arrays.setAll(y.data, i -> Math.sqrt(c * kernel.strengths()[i]) * random.nextGaussian());
        noises.get(noise).addCourse(CommonOps_DDRM.mult(kernel.vectors(), y, null), x);
    }

    /** Adds so many times a sample's row of C. */
    private void addRow(double times, int s, double[] sums) {
        int[] own = places[s];
        for (int i = 0; i < own.length; i++) {
            sums[own[i]] += times * figures[s][i];
        }
    }

    /** The upper triangle of the equations, with a last row and column for the gene's level. */
    private final class Equations {
        final double[][] rows = new double[last + 1][];
        final LogSum pivots = new LogSum();
        int lost;

        /** Takes off what one unknown accounts for: row row' / pivot, in the rows from the first on. */
        void eliminate(double[] row, double pivot, int first) {
            for (int a = first; a <= last; a++) {
                double share = row[a] / pivot;
                double[] own = rows[a];
                for (int b = share == 0 ? last + 1 : a; b <= last; b++) {
                    own[b] -= share * row[b];
                }
            }
            pivots.add(pivot);
        }

        /** Leaves a pivot of 0 for a column that is redundant. Takes the variances of the random ones. */
        void eliminateAllButGroups(double[] variances) {
            for (int c = 0; c < firstGroup; c++) {
                boolean isFixed = c < firstRandom;
                if (isFixed ? rows[c][c] > REDUNDANT * columnSquares[c] : variances[c] > 0) {
                    rows[c][c] += isFixed ? 0 : 1 / variances[c];
                    pivots.add(isFixed ? 1 : variances[c]);
                    eliminate(rows[c], rows[c][c], c + 1);
                    lost += isFixed ? 1 : 0;
                } else {
                    rows[c][c] = 0;
                }
            }
        }

        Equations copy() {
            Equations copy = new Equations();
            Arrays.setAll(copy.rows, a -> rows[a].clone());
            return copy;
        }
    }

    private final class Noise {
        final double[] variances;
        final double[] ofColumns = new double[last];
        final SubjectNoise[] ofSubjects;
        final double logDeterminant;

        /** Of a gene that lacks no cell: as they stand, and with only the groups left. */
        final Equations whole = new Equations();

        final Equations reduced;
        final Eigensystem seen;

        /** z is its transpose times the groups' part of C' P x. */
        final DMatrixRMaj toZ;

        Noise(double[] variances, int groupFreedom) {
            this.variances = variances;
            for (int j = 0, c = firstRandom; j < variances.length; j++) {
                int count = disturbances.get(j).isShared()
                        ? disturbances.get(j).columns().size()
                        : 0;
                Arrays.fill(ofColumns, c, c + count, variances[j]);
                c += count;
            }
            ofSubjects = subjects.stream()
                    .map(samples -> SubjectNoise.of(samples, nuisance.disjoint(), disturbances, variances))
                    .toArray(SubjectNoise[]::new);
            logDeterminant = Arrays.stream(ofSubjects)
                    .mapToDouble(SubjectNoise::logDeterminant)
                    .sum();
            Arrays.setAll(whole.rows, _ -> new double[last + 1]);
            for (SubjectNoise subject : ofSubjects) {
                for (int i = 0; i < subject.samples().length; i++) {
                    int s = subject.samples()[i];
                    double[] products = timesColumns(subject, subject.row(i), last + 1);
                    for (int a = 0; a < places[s].length; a++) {
                        addScaled(figures[s][a], products, whole.rows[places[s][a]]);
                    }
                }
            }
            reduced = whole.copy();
            reduced.eliminateAllButGroups(ofColumns);
            int G = last - firstGroup;
            DMatrixRMaj information = new DMatrixRMaj(G, G);
            Arrays.setAll(information.data, at -> ofGroups(reduced, at / G, at % G));
            seen = Eigensystem.of(information).first(groupFreedom);
            toZ = seen.map(value -> 1 / Math.sqrt(value)).scaledVectors();
        }

        private double ofGroups(Equations equations, int a, int b) {
            return equations.rows[firstGroup + Math.min(a, b)][firstGroup + Math.max(a, b)];
        }

        /** A row of P times C, at the start of an array so long. */
        private double[] timesColumns(SubjectNoise subject, double[] row, int length) {
            double[] products = new double[length];
            for (int i = 0; i < row.length; i++) {
                addRow(row[i], subject.samples()[i], products);
            }
            return products;
        }

        /** Adds the course that has this z. */
        void addCourse(DMatrixRMaj z, double[] x) {
            DMatrixRMaj course = CommonOps_DDRM.mult(toZ, z, null);
            for (int s = 0; s < size; s++) {
                // A sample's group is the last of its columns.
                int own = places[s].length - 1;
                x[s] += figures[s][own] * course.data[places[s][own] - firstGroup];
            }
        }

        double[] timesPrecision(double[] x) {
            double[] Px = x.clone();
            for (SubjectNoise subject : ofSubjects) {
                subject.filter(x, Px);
            }
            return Px;
        }

        /** Returns the gene's equations with only the groups left. Their sums are C' P x, the gene's level, and q. */
        private Equations eliminate(double[] x, List<Gap> gaps, double[] sums) {
            double[] Px = timesPrecision(x);
            for (int s = 0; s < size; s++) {
                addRow(Px[s], s, sums);
            }
            sums[last + 1] = dot(x, Px);
            Equations own = gaps.isEmpty() ? reduced : whole.copy();
            if (!gaps.isEmpty()) {
                gaps.forEach(gap -> eliminateCells(gap, Px, own, sums));
                own.eliminateAllButGroups(ofColumns);
            }
            for (int c = 0; c < firstGroup; c++) {
                if (own.rows[c][c] > 0) {
                    reduce(sums, own.rows[c], own.rows[c][c], sums[c], c + 1);
                }
            }
            return own;
        }

        /** Takes off the fit of the columns before the groups. */
        void removeNuisance(double[] x, List<Gap> gaps) {
            double[] sums = new double[last + 2];
            Equations own = eliminate(x, gaps, sums);
            double[] b = new double[last + 1];
            for (int c = firstGroup - 1; c >= 0; c--) {
                b[c] = own.rows[c][c] > 0 ? (sums[c] - dot(own.rows[c], b)) / own.rows[c][c] : 0;
            }
            for (int s = 0; s < size; s++) {
                for (int i = 0; i < places[s].length; i++) {
                    x[s] -= figures[s][i] * b[places[s][i]];
                }
            }
        }

        /** Takes 0 in the missing cells. */
        Gene solve(double[] x, List<Gap> gaps, double ofLevel, double faint) {
            double[] sums = new double[last + 2];
            sums[last] = ofLevel;
            Equations own = eliminate(x, gaps, sums);
            List<Loss> losses = gaps.isEmpty() ? List.of() : losses(own);
            double ofLosses = losses.stream()
                    .mapToDouble(loss -> loss.level() * loss.level())
                    .sum();
            return new GroupFits(
                    size - nuisance.disjoint().count() - own.lost,
                    Math.max(faint, sums[last + 1]),
                    logDeterminant + own.pivots.total(),
                    faint,
                    GroupFits.along(toZ, Arrays.copyOfRange(sums, firstGroup, last)),
                    losses,
                    sums[last],
                    levelVariance + Math.max(0, -own.rows[last][last] - ofLosses));
        }

        /** Does to the sums what eliminating one unknown does to the equations. */
        private void reduce(double[] sums, double[] row, double pivot, double ownSum, int first) {
            double share = ownSum / pivot;
            for (int b = first; b <= last; b++) {
                sums[b] -= share * row[b];
            }
            sums[last + 1] -= share * ownSum;
        }

        /** Each missing cell is one more unknown, whose row has P C, its weight in the level, P x and then P. */
        private void eliminateCells(Gap gap, double[] Px, Equations equations, double[] sums) {
            SubjectNoise subject = ofSubjects[gap.subject];
            double[][] rows = new double[gap.places.length][];
            int first = last + 2;
            for (int a = 0; a < rows.length; a++) {
                double[] P = subject.row(gap.places[a]);
                double[] row = timesColumns(subject, P, first + rows.length);
                int s = subject.samples()[gap.places[a]];
                row[last] = level[s];
                row[last + 1] = Px[s];
                for (int b = 0; b < rows.length; b++) {
                    row[first + b] = P[gap.places[b]];
                }
                for (int b = 0; b < a; b++) {
                    double pivot = rows[b][first + b];
                    addScaled(pivot > REDUNDANT ? -row[first + b] / pivot : 0, rows[b], row);
                }
                rows[a] = row;
                double pivot = row[first + a];
                if (pivot > REDUNDANT) {
                    equations.eliminate(row, pivot, 0);
                    equations.lost++;
                    reduce(sums, row, pivot, row[last + 1], 0);
                }
            }
        }

        /** A Cholesky factor, largest pivots first, of the information that a gene lacks. */
        private List<Loss> losses(Equations own) {
            int G = last - firstGroup;
            double[][] lack = new double[G][G + 1];
            for (int a = 0; a < G; a++) {
                for (int b = 0; b <= G; b++) {
                    lack[a][b] = ofGroups(reduced, a, b) - ofGroups(own, a, b);
                }
            }
            List<Loss> losses = new ArrayList<>();
            while (losses.size() < seen.rank()) {
                int most = 0;
                for (int a = 0; a < G; a++) {
                    most = lack[a][a] > lack[most][most] ? a : most;
                }
                if (lack[most][most] < REDUNDANT * columnSquares[firstGroup + most]) {
                    break;
                }
                double[] row = new double[G + 1];
                addScaled(1 / Math.sqrt(lack[most][most]), lack[most], row);
                for (int a = 0; a < G; a++) {
                    addScaled(-row[a], row, lack[a]);
                }
                losses.add(new Loss(GroupFits.along(toZ, row), row[G]));
            }
            return losses;
        }
    }
}
