package org.kmrank.rank;

import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Workers;
import org.kmrank.score.Geometry;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.score.Measurements;
import org.kmrank.score.Question;
import org.kmrank.score.Shape;
import org.kmrank.score.TimeKernels;

/** The question of one rhythm. */
final class Rhythms {
    /** A rhythm keeps its phase for about this many cycles. */
    private static final double COHERENT_CYCLES = 4;
    /** Neighbouring periods of a band differ by at most this factor, unless that takes more than so many. */
    private static final double PERIOD_RATIO = 1.11;

    private static final int MOST_PERIODS = 12;

    final Geometry geometry;
    final List<Kernels> kernels;

    Rhythms(Measurements genes, PeriodBand band, Workers workers) {
        Sampling sampling = genes.design().sampling();
        double span = sampling.time(sampling.timeCount() - 1) - sampling.time(0);
        double[] trend = sampling.samples().stream()
                .mapToDouble(sample -> (sample.time() - sampling.time(0)) / span)
                .toArray();
        boolean removesTrend = span > band.high() * (1 + 1e-9) && trend.length > 4;
        geometry = new Geometry(
                genes, Question.ofTime(genes.design()).allowing(removesTrend ? List.of(trend) : List.of()), workers);
        double width = Math.log(band.high() / band.low());
        int count = Math.clamp((long) Math.ceil(width / Math.log(PERIOD_RATIO) - 1e-9), 1, MOST_PERIODS);
        kernels = geometry.kernels(IntStream.range(0, count)
                .mapToDouble(i -> band.low() * Math.exp(width * (i + 0.5) / count))
                .mapToObj(period -> Shape.signal(TimeKernels.rhythm(sampling.times(), period, COHERENT_CYCLES)))
                .toList());
    }
}
