package org.kmrank.data;

/** Each gene's mean and standard deviation over its observed cells, the divisor being their number. */
public record GeneScales(double[] mean, double[] deviation) {
    public static GeneScales of(TimeCourse course) {
        return of(course, Tasks.IN_TURN);
    }

    public static GeneScales of(TimeCourse course, Tasks tasks) {
        GeneScales scales = new GeneScales(new double[course.geneCount()], new double[course.geneCount()]);
        int width = course.sampleCount();
        tasks.forEachGene(course, gene -> scales.measure(gene, course.values(), gene * width, (gene + 1) * width));
        return scales;
    }

    private void measure(int gene, double[] values, int from, int to) {
        int seen = 0;
        double sum = 0;
        for (int cell = from; cell < to; cell++) {
            if (!Double.isNaN(values[cell])) {
                seen++;
                sum += values[cell];
            }
        }
        double centre = sum / seen;
        double squares = 0;
        for (int cell = from; cell < to; cell++) {
            if (!Double.isNaN(values[cell])) {
                squares += (values[cell] - centre) * (values[cell] - centre);
            }
        }
        mean[gene] = centre;
        deviation[gene] = Math.sqrt(squares / seen);
    }

    public double variance(int gene) {
        return deviation[gene] * deviation[gene];
    }

    public TimeCourse centre(TimeCourse course) {
        return rescale(course, false, Tasks.IN_TURN);
    }

    public TimeCourse standardise(TimeCourse course) {
        return standardise(course, Tasks.IN_TURN);
    }

    public TimeCourse standardise(TimeCourse course, Tasks tasks) {
        return rescale(course, true, tasks);
    }

    private TimeCourse rescale(TimeCourse course, boolean toUnitVariance, Tasks tasks) {
        double[] given = course.values();
        double[] values = new double[given.length];
        int width = course.sampleCount();
        tasks.forEachGene(course, gene -> {
            double centre = mean[gene];
            double unit = toUnitVariance && deviation[gene] > 0 ? deviation[gene] : 1;
            for (int cell = gene * width; cell < (gene + 1) * width; cell++) {
                values[cell] = (given[cell] - centre) / unit;
            }
        });
        return course.withValues(values);
    }
}
