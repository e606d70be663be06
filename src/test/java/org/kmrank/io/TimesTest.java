package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.io.Inputs.assertThatRefusal;
import static org.kmrank.io.Inputs.assertThatSummary;
import static org.kmrank.io.Inputs.design;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.Experiment;
import org.kmrank.data.TimeGrid;

/** Headers are listed with spaces between them, and a tilde for a space within one. */
class TimesTest {
    @TempDir
    Path folder;

    private Experiment read(String headers, String columns, String times) {
        List<String> names = List.of(headers.split(" ", -1)).stream()
                .map(name -> name.replace('~', ' '))
                .toList();
        return Inputs.read(Inputs.write(folder, Inputs.table(names)), columns, times);
    }

    private Experiment read(String headers) {
        return read(headers, null, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0.5 1 2.5                                             | 0 0.5 1 2.5
            1 2 3 4                                                 | 1 2 3 4
            30 0 20 10                                              | 0 10 20 30
            0,5 1 1,5 2                                             | 0.5 1 1.5 2
            -10 0 1e1 2e+01                                         | -10 0 10 20
            0 3600 7200 86400                                       | 0 3600 7200 86400
            0 0.1 0.2 0.3 0.4                                       | 0 0.1 0.2 0.3 0.4
            0 0.1 1 10 100                                          | 0 0.1 1 10 100
            ZT18 ZT19 ZT20 ZT21                                     | 18 19 20 21
            T1 T2 T3 T4                                             | 1 2 3 4
            TP~1 TP~2 TP~3 TP~5                                     | 1 2 3 5
            t-10 t0 t10 t20                                         | -10 0 10 20
            wt-0 wt-10 wt-20 wt-30                                  | 0 10 20 30
            wt_-10 wt_0 wt_20 wt_30                                 | -10 0 20 30
            wt~-~5 wt~-~10 wt~-~20 wt~-~30                          | 5 10 20 30
            cdc15_70 cdc15_80 cdc15_90 cdc15_110                    | 70 80 90 110
            heat1 heat2 heat4 heat8                                 | 1 2 4 8
            E10.5 E11.5 E12.5 E14.5                                 | 10.5 11.5 12.5 14.5
            0h 6h 12h 24h                                           | 0 6 12 24
            0 30min 1h 1.5~hours 1h45 2d                            | 0 30 60 90 105 2880
            T0 15m 0.5h 1h30min                                     | 0 15 30 90
            day~1 Day2 d3 week1                                     | 1 2 3 7
            T0 T0p5 T1 T2                                           | 0 0.5 1 2
            0:00 0:30 1:00 2:15                                     | 0 0.5 1 2.25
            0 0 3 3 6 9 9 9                                         | 0 0 3 3 6 9 9 9
            ZT0_rep1 ZT0_rep2 ZT4_rep1 ZT8_rep1 ZT12_rep2           | 0 0 4 8 12
            wt_0_r1 wt_0_r2 wt_15_r2 wt_30_r1 wt_60_r1              | 0 0 15 30 60
            R1_T0 R2_T0 R1_T1 R1_T2 R2_T3                           | 0 0 1 2 3
            0_1 0_2 0_3 0_4 0_5 2_1 4_1 6_1                         | 0 0 0 0 0 2 4 6
            0h_1 0h_2 1h_3 1h_4 2h_5 3h_6                           | 0 0 1 1 2 3
            0a 0b 0c 0d 5a 10a 15d                                  | 0 0 0 0 5 10 15
            CT2_A CT2_B CT6_A CT10_B CT14_A                         | 2 2 6 10 14
            0h_S1_L001 0h_S2_L001 2h_S3_L002 4h_S4_L001 8h_S5_L001  | 0 0 2 4 8
            m1_0h m2_0h m3_1h m4_2h m5_3h                           | 0 0 1 2 3
            GSM11_0h.CEL GSM12_1h.CEL GSM13_2h.CEL GSM14_5h.CEL     | 0 1 2 5
            a/wt_0.bam a/wt_5.bam a/wt_10.bam a/wt_20.bam           | 0 5 10 20
            wt_0/wt_0.bam wt_5/wt_5.bam wt_10/wt_10.bam wt_20/wt_20.bam | 0 5 10 20
            10uM_0h 10uM_1h 10uM_2h 10uM_3h                         | 0 1 2 3
            0hA 0hB 30minA 30minB 1hA 2hB                           | 0 0 30 30 60 120
            0h_1_S1 0h_2_S2 2h_1_S3 2h_2_S4 4h_1_S5 8h_1_S6         | 0 0 2 2 4 8
            0h_bio1 0h_bio2 1h_bio1 2h_bio1 3h_bio2                 | 0 0 1 2 3
            0 5' 15′ 1h                                             | 0 5 15 60
            2020-01-08_0h 2020-01-08_1h 2020-01-08_2h 2020-01-08_4h | 0 1 2 4
            0h 1h 2h 4h 0h_sd 1h_sd 2h_sd 4h_sd                     | 0 1 2 4
            mean_0 mean_1 mean_2 mean_4 SEM_0 SEM_1 SEM_2 SEM_4     | 0 1 2 4
            LD_0 LD_4 LD_8 LD_12 SD_0 SD_4 SD_8 SD_12               | LD: 0 4 8 12 / SD: 0 4 8 12
            X0 X10 X20 X30                                          | 0 10 20 30
            X0 X0.1 X3 X3.1 X6 X6.1 X9                              | 0 0 3 3 6 6 9
            X0 X0.2 X3 X3.1 X3.2 X6 X6.1 X9                         | 0 0 3 3 3 6 6 9
            X0 X0.1 X0.5 X0.5.1 X1 X1.1 X2 X2.1                     | 0 0 0.5 0.5 1 1 2 2
            X0h X0h.1 X1h X2h X3h                                   | 0 0 1 2 3
            X0 X0.1 X0.25 X0.5 X1 X2 X4                             | 0 0.1 0.25 0.5 1 2 4
            0 0.1 3 3.1 6 6.1 9 9.1                                 | 0 0 3 3 6 6 9 9
            ZT0.1 ZT0.2 ZT4.1 ZT4.2 ZT8.1 ZT12.1                    | 0 0 4 4 8 12
            wt_0 wt_5 wt_10 wt_20 mut_0 mut_5 mut_10 mut_30         | mut: 0 5 10 30 / wt: 0 5 10 20
            alpha0 alpha7 alpha14 alpha21 cdc15_70 cdc15_80 cdc15_90 cdc15_100 | alpha: 0 7 14 21 / cdc15: 70 80 90 100
            0h_A549 1h_A549 2h_A549 3h_A549 0h_HeLa 1h_HeLa 2h_HeLa 4h_HeLa    | A549: 0 1 2 3 / HeLa: 0 1 2 4
            ZT0_M ZT4_M ZT8_M ZT12_M ZT0_F ZT4_F ZT8_F ZT12_F       | F: 0 4 8 12 / M: 0 4 8 12
            exp1_0 exp1_2 exp1_4 exp1_6 exp2_0 exp2_2 exp2_4 exp2_6 | exp1: 0 2 4 6 / exp2: 0 2 4 6
            0h_25 1h_25 2h_25 3h_25 0h_37 1h_37 2h_37 3h_37         | 25: 0 1 2 3 / 37: 0 1 2 3
            wt_0_1 wt_0_2 wt_0_3 wt_6_1 wt_6_2 wt_6_3 wt_24_1 wt_24_2 wt_24_3 | 0 0 0 6 6 6 24 24 24
            sham_0h_1 sham_0h_2 cut_2h_1 cut_2h_2 cut_7h_1 cut_7h_2 | cut: 0 0 2 2 7 7
            ctl_0 a_2 a_4 a_8 b_2 b_4 b_8                           | a: 0 2 4 8 / b: 0 2 4 8
            A0 A2 A4 A8 B0 B2 B4 B6                                 | A: 0 2 4 8 / B: 0 2 4 6
            0h .5h 1h 2h                                            | 0 0.5 1 2
            00h 02h 05h 10h                                         | 0 2 5 10
            Peptides~0h Peptides~1h Peptides~2h Peptides~4h iBAQ~0h iBAQ~1h iBAQ~2h iBAQ~4h | 0 1 2 4
            """)
    void headersGiveTimesAndSeries(String headers, String design) {
        assertThat(design(read(headers))).isEqualTo(design);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GSM112133 GSM112134 GSM112135 GSM112136",
                "GSM112130 GSM112140 GSM112150 GSM112160",
                "SRR3405783_2 SRR3405784_2 SRR3405785_2 SRR3405786_2",
                "SRR11_1 SRR12_2 SRR13_3 SRR14_4",
                "S10 S20 S30 S40",
                "sample_0 sample_1 sample_2 sample_3",
                "V1 V2 V3 V4",
                "X1 X2 X3 X4",
                "WT1 WT2 WT3 WT5 KO1 KO2 KO3 KO4",
                "JB1041 JB1077 JB1290 JB1302",
                "10417 10422 10431 10433",
                "C1 C2 C3 C4 D1 D2 D3 D4 E1 E2 E3 E4",
                "early middle late last",
                "2020-01-01 2020-01-08 2020-01-15 2020-01-22 2020-02-01",
                "01.01.2020 08.01.2020 15.01.2020 22.01.2020",
                "2am 4am 6am 8am 2pm",
                "0nM 10nM 20nM 50nM",
                "cdc15.10 cdc15.30 cdc15.50 cdc15.100",
                "0 15 480 1,440",
                "0 30min 2 4h",
                "1w 2w 1m 3m",
                "X0 X0.1 X1 X2 X3",
                "E10.5 E12.5 E14.5 E18.5 P1 P7",
                "E12_a_1 E12_a_2 E14_a_1 E14_a_2 E16_a_1 E16_a_2 P3_a_1 P3_a_2",
                "E10 E12 E14 E16 P0 P4 P8 P12",
                "N1 N2 N3 D1 D2 D3 D4",
                "C1 C2 C3 T1 T2 T3 T4",
                "0h 1h 1½h 2h 4h",
                "0h 1h 2h >24h",
                "–10 0 5 20",
                "0d 025d 1d 2d 4d",
                "wt_23 wt_26 wt_33 wt_51",
                "wt_2 wt_4 wt_10 wt_18 ko_6 ko_8 ko_12 ko_20",
                "leaf_20C leaf_25C leaf_30C leaf_35C",
                "seed sprout~day~2 sprout~day~5 rosette flower",
                "a0_0 a0_5 a0_10 a0_20 a5_0 a10_0 a20_0"
            })
    void doubtfulHeadersAskForTimes(String headers) {
        assertThatRefusal(() -> read(headers)).contains("line 1", "--times", "--write-sheet");
    }

    @Test
    void oneSampleInTwoMeasuresIsNoTwoSeries() {
        String headers = "tpm_0h tpm_1h tpm_2h tpm_4h count_0h count_1h count_2h count_4h";
        assertThatRefusal(() -> read(headers)).contains("count, tpm", "--columns");
    }

    @Test
    void aPossibleRenamingSuggestsTheTimes() {
        assertThatRefusal(() -> read("X0 X0.1 X1 X2 X3")).contains("'X0.1'", "--times 0,0:1:3");
        assertThat(design(read("X0 X0.1 X1 X2 X3", null, "0,0:1:3"))).isEqualTo("0 0 1 2 3");
    }

    @Test
    void straysAndShortSeriesAreNamedAndLeftOut() {
        Experiment experiment = read("cln3-1 cln3-2 pool wt_0 wt_5 wt_10 wt_15 mut_0 mut_5");
        assertThat(design(experiment)).isEqualTo("wt: 0 5 10 15");
        assertThatSummary(experiment)
                .contains("no time course: cln3-1, cln3-2, pool.", "3 with replicates: mut_0, mut_5.");
    }

    @Test
    void seriesThatMayBeReplicatesAreKeptApartWithAdvice() {
        Experiment experiment = read("WT1_0h WT1_1h WT1_2h WT1_4h WT2_0h WT2_1h WT2_2h WT2_4h");
        assertThat(design(experiment)).isEqualTo("WT1: 0 1 2 4 / WT2: 0 1 2 4");
        assertThatSummary(experiment).contains("WT1, WT2 were kept apart", "--samples");
        assertThatSummary(read("cdc15_0 cdc15_5 cdc15_10 cdc15_20 cdc28_0 cdc28_5 cdc28_10 cdc28_20"))
                .doesNotContain("--samples");
    }

    @Test
    void aControlThatIsLeftOutGetsAdvice() {
        assertThatSummary(read("untreated 1h 2h 4h 8h")).contains("no time course: untreated.", "--samples");
    }

    @Test
    void columnsChoosesOneSeries() {
        String headers = "wt_0 wt_5 wt_10 wt_20 mut_0 mut_5 mut_10 mut_30";
        assertThat(design(read(headers, "^mut", null))).isEqualTo("0 5 10 30");
        assertThatRefusal(() -> read(headers, "^ko", null)).contains("matches none", "wt_0");
        assertThatRefusal(() -> read(headers, "(", null)).contains("no regular expression");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            S1 S2 S3 S4                                  | 0:0.1:0.3       | 0 0.1 0.2 0.3
            S1 S2 S3 S4 S5                               | 9, 6:-2:0       | 0 2 4 6 9
            wt_0 wt_1 wt_2 wt_3 ko_0 ko_1 ko_2 ko_3      | 0:5:15,0:5:15   | ko: 0 5 10 15 / wt: 0 5 10 15
            WT1 WT2 WT3 WT4 KO1 KO2 KO3 KO4              | 0:5:15,0:5:15   | KO: 0 5 10 15 / WT: 0 5 10 15
            ZT0 ZT6 ZT12 ZT18 CT0 CT6 CT12 CT18          | 0:6:42          | 0 6 12 18 24 30 36 42
            0a 1a 2a 3a 0b 1b 2b 3b                      | 0:2:6,0:2:6     | 0 0 2 2 4 4 6 6
            """)
    void listedTimesReplaceTheHeadersButJoinNoSeries(String headers, String times, String design) {
        assertThat(design(read(headers, null, times))).isEqualTo(design);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0,1,2        | 3 times for 4 sample columns
            0,1,two,3    | 'two' is not a number
            0:3          | first:step:last
            0:0:3        | does not lead
            0:1e-9:3     | limit
            0,1,2,1e9    | over a million times
            """)
    void badTimeListsAreRefused(String times, String message) {
        assertThatRefusal(() -> read("S1 S2 S3 S4", null, times)).contains(message);
    }

    @Test
    void halfHoursWithGapsGiveTheGridOfMinutes() {
        TimeGrid hours =
                TimeGrid.of(read("0 0.5 1 2.5 4").series().getFirst().course().sampling());
        TimeGrid minutes =
                TimeGrid.of(read("0 30 60 150 240").series().getFirst().course().sampling());
        assertThat(hours.gaps()).isEqualTo(minutes.gaps()).containsExactly(1, 1, 1, 3, 3);
    }

    @Test
    void roundedTimesAreStated() {
        assertThatSummary(read("0 0.33 0.67 1")).contains("rounded to whole steps of 0.333333");
    }
}
