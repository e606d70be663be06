package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.io.Inputs.assertSameData;
import static org.kmrank.io.Inputs.assertThatRefusal;
import static org.kmrank.io.Inputs.assertThatSummary;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.PublicData;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.io.design.ExperimentReader;

class PublicFilesTest {
    private static final Path DATA = Path.of("../shared/data");

    @BeforeEach
    void needsTheData() {
        PublicData.file("genomes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            genomes/bozdech2003.txt                |          | 3793  | 46 times from 1 to 48, no replicates; transform log2
            genomes/cho1998.tsv                    |          | 6601  | transform log2 (1040 values at or below zero
            genomes/hughes2009.tsv                 |          | 12868 | 48 times from 18 to 65, no replicates; transform none
            genomes/kelliher2016-counts.tsv        | 0:5:245  | 6692  | 50 times from 0 to 245, no replicates; transform counts
            genomes/leong2014-counts.csv           |          | 6011  | wt: 6 times from 0 to 180, 3 replicates; transform counts
            formats/GSE3431_series_matrix.txt      |          | 400   | 36 times from 1 to 36, no replicates; transform log2
            formats/empty-column.txt               |          | 20    | 8 times from 20 to 62, no replicates; transform log2
            formats/jtk-replicates.txt             |          | 250   | 13 times from 0 to 48, 2 replicates; transform none
            formats/repeated-headers.csv           |          | 5     | 16 times from 0 to 45, 3 replicates; transform none
            formats/tu2005.pcl                     |          | 400   | 36 times from 1 to 36, no replicates; transform none
            formats/uneven-times.csv               |          | 20    | 16 times from 19 to 57, no replicates; transform log2
            formats/whitfield2002-write-table.txt  | 0,0:1:46 | 300   | 47 times from 0 to 46, 1 to 2 replicates
            formats/layout-gct12.gct               | 1:1:38   | 100   | GCT 1.2
            formats/layout-gct13.gct               | 1:1:7    | 5     | GCT 1.3
            """)
    void everyRowIsReadWithAtMostTheTimesGiven(String file, String times, int genes, String summary) {
        if (times != null) {
            assertThatRefusal(() -> Inputs.read(DATA.resolve(file))).contains("--times");
        }
        Experiment experiment = Inputs.read(DATA.resolve(file), null, times);
        assertThat(experiment.genes()).hasSize(genes);
        assertThatSummary(experiment).contains(summary);
    }

    @Test
    void featureCountsHasOneSampleAfterItsAnnotations() {
        assertThatRefusal(() -> Inputs.read(DATA.resolve("formats/layout-featurecounts.txt"), null, "0,1"))
                .contains("1 sample column (some/sample_1.sort.bam)");
    }

    @Test
    void spellmanHasFourSeries() {
        Path file = DATA.resolve("genomes/spellman1998.tsv");
        Experiment all = Inputs.read(file);
        assertThat(all.series()).extracting(Series::name).containsExactly("alpha", "cdc15", "cdc28", "elu");
        assertThatSummary(all).contains("no time course: cln3-1, cln3-2, clb2-2, clb2-1.");
        Experiment one = Inputs.read(file, "^cdc15", null);
        assertThat(one.series()).hasSize(1);
        assertThat(one.series().getFirst().course().values())
                .hasSize(6178 * 24)
                .isEqualTo(all.series().get(1).course().values());
    }

    @Test
    void leongsSheetSaysWhatItsHeadersSay() {
        Path file = DATA.resolve("genomes/leong2014-counts.csv");
        InputSettings.Sheet sheet = new InputSettings.Sheet(DATA.resolve("genomes/leong2014-samples.csv"), null, null);
        assertSameData(
                ExperimentReader.read(new InputSettings(file, null, null, sheet, Transform.AUTO)), Inputs.read(file));
    }
}
