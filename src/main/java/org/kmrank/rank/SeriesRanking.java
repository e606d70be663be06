package org.kmrank.rank;

import java.util.List;
import org.kmrank.curves.Effect;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.score.SampleWeights;

/**
 * The ranking of one series by itself. Lists of genes are in the input's order.
 *
 * @param effects for each gene, the direction, size and timing of its fitted curve
 * @param modes for each gene, the regulator that it follows most
 * @param rhythms for each gene, its rhythm within the band of periods; unknown if none was asked for
 * @param restsOn for each gene, the sample that holds most of its variance; empty if none does
 * @param spectra the Hankel values of each partition, or of up to five under the default method; none if the dimension was given
 * @param remarks what the user should know of how the data were treated
 */
public record SeriesRanking(
        Series series,
        List<GeneScore> genes,
        List<Effect> effects,
        List<GeneMode> modes,
        List<Rhythm> rhythms,
        List<String> restsOn,
        SampleWeights weights,
        FittedCurves curves,
        List<Regulator> regulators,
        List<HankelSpectrum> spectra,
        List<FitRecord> fits,
        List<Remark> remarks) {
    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks);
    }
}
