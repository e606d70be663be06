package org.kmrank.data;

/** Each gene's mean and standard deviation over its observed cells, the divisor being their number. */
public record GeneScales(double[] mean, double[] deviation) {
    public static GeneScales of(TimeCourse course) {
        GeneScales scales = new GeneScales(new double[course.geneCount()], new double[course.geneCount()]);
        for (int gene = 0; gene < course.geneCount(); gene++) {
            scales.measure(gene, course.values(), gene * course.sampleCount(), (gene + 1) * course.sampleCount());
        }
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
        return rescale(course, false);
    }

    public TimeCourse standardise(TimeCourse course) {
        return rescale(course, true);
    }

    private TimeCourse rescale(TimeCourse course, boolean toUnitVariance) {
        double[] values = course.values().clone();
        int width = course.sampleCount();
        for (int gene = 0; gene < mean.length; gene++) {
            double unit = toUnitVariance && deviation[gene] > 0 ? deviation[gene] : 1;
            for (int cell = gene * width; cell < (gene + 1) * width; cell++) {
                values[cell] = (values[cell] - mean[gene]) / unit;
            }
        }
        return course.withValues(values);
    }
}
