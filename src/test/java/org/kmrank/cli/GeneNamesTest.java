package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneNamesTest {
    @TempDir
    Path folder;

    private Path table;

    @BeforeEach
    void writeTable() throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("id,Gene,strand,description,0,1,2,3,4,5,6,7\n");
        for (int gene = 0; gene < 30; gene++) {
            text.append("ENS")
                    .append(gene)
                    .append(",Sym")
                    .append(Math.min(gene, 28))
                    .append(gene == 0 ? ",+,=kinase" : ",-,");
            random.doubles(8, -1, 1).forEach(value -> text.append(',').append(value));
            text.append('\n');
        }
        table = write("table.csv", text.toString());
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void aRankingEndsInTheNamesAndIsEvaluatedByEither() throws IOException {
        String printed = Outcome.of("rank", table).succeeded().out();
        assertThat(printed)
                .containsPattern("^rank\tgene\t.*\tinput_Gene\tdescription\n")
                .containsPattern("\tENS0\t.*\tSym0\t'=kinase\n")
                .containsPattern("\tENS1\t.*\tSym1\tNA\n");
        Path ranking = write("ranking.tsv", printed);
        assertThat(Outcome.of(
                                "evaluate",
                                ranking,
                                "--truth",
                                write("symbols", "Known genes\nrank,gene\n1,Sym3\n2,ENS5\n3,Sym28\n4,ok\n"))
                        .succeeded()
                        .out())
                .isEqualTo(Outcome.of("evaluate", ranking, "--truth", write("ids", "ENS3\nENS5\nENS28\nENS29\n"))
                        .succeeded()
                        .out());
    }

    @Test
    void pairsAndListsTakeSymbols() throws IOException {
        String byId =
                Outcome.of("connect", table, "--pair ENS1 ENS2").succeeded().out();
        assertThat(byId).contains("source_Gene\tsource_description\ttarget_Gene", "Sym1\tNA\tSym2");
        Path pairs = write("pairs.csv", "sep=;\r\nPairs to test;\r\nsym1;Sym2\r\n");
        assertThat(Outcome.of("connect", table, "--pairs", pairs).succeeded().out())
                .isEqualTo(byId);
        assertThat(Outcome.of("connect", table, "--pair Sym1 Sym28").err()).contains("ambiguous", "ENS28, ENS29");
        assertThat(Outcome.of("connect", table, "--all --genes", write("list", "Sym1\nENS2\n"))
                        .succeeded()
                        .out())
                .hasLineCount(3);
    }
}
