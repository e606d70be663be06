package org.kmrank.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kmrank.io.results.FolderLock;

class ResultsFolderTest {
    private static final String RANK = "rank @table.tsv --partitionings 1 --restarts 1";
    private static final String SIMULATE = "simulate --genes 20 --time-points 8";

    @TempDir
    private Path home;

    private Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        folder = home.resolve("results");
        Files.writeString(
                home.resolve("table.tsv"),
                run(SIMULATE + " --truth @truth.txt").succeeded().out());
        Files.writeString(home.resolve("scores.tsv"), "gene\tscore\ngene1\t2\ngene2\t1\n");
        Files.writeString(home.resolve("known.txt"), "gene1\n");
    }

    static List<String> commands() {
        return List.of(
                RANK + " --curves",
                "connect @table.tsv --pair gene1 gene2",
                "fit @table.tsv",
                "dimension @table.tsv",
                SIMULATE,
                "evaluate @scores.tsv --truth @known.txt",
                "power --genes 20 --time-points 6 --sets 2 --partitionings 1",
                "bench --shape 20,8,2 --seconds 0 --rounds 1 --backend cpu");
    }

    private Outcome run(String command) {
        return Outcome.of(Arrays.stream(command.split(" "))
                .map(word -> word.startsWith("@") ? home.resolve(word.substring(1)) : word)
                .toArray());
    }

    private Outcome runThere(String command) {
        return run(command + " -o @results");
    }

    private Map<String, String> contents() throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                contents.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return contents;
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aRunReplacesItsOwnKindAndNothingElse(String command) throws IOException {
        Files.writeString(Files.createDirectory(folder).resolve("notes.txt"), "mine");
        runThere(command).succeeded();
        runThere(command).succeeded();
        Map<String, String> first = contents();
        assertThat(first).containsEntry("notes.txt", "mine").containsKey("run.json");

        runThere(command.equals(SIMULATE) ? RANK : SIMULATE).isRefused("a folder holds one run");
        for (String name : first.keySet()) {
            if (!name.equals("notes.txt")) {
                Files.writeString(folder.resolve(name), "my own " + first.get(name));
                runThere(command).isRefused("would overwrite a file that kmrank did not write");
                Files.writeString(folder.resolve(name), first.get(name));
            }
        }
        assertThat(contents()).isEqualTo(first);
        run(command + " -o=").isRefused("-o needs the name of a folder");
    }

    /** Release 0.2.0 listed no page, and wrote a record only for rank and connect. */
    @ParameterizedTest
    @MethodSource("commands")
    void aFolderOfAnEarlierReleaseIsRecognised(String command) throws IOException {
        runThere(command).succeeded();
        Path record = folder.resolve("run.json");
        if (command.startsWith("rank") || command.startsWith("connect")) {
            Files.writeString(record, Files.readString(record).replace("\"pages\"", "\"unknown\""));
        } else {
            Files.delete(record);
        }

        runThere(command).succeeded();

        assertThat(record).content().contains("\"pages\"");
    }

    @Test
    void aUsersPageIsKeptWithOrWithoutAnOldRecord() throws IOException {
        Files.writeString(Files.createDirectory(folder).resolve("report.html"), "<!doctype html><title>Mine</title>");
        runThere(RANK).isRefused("report.html would overwrite");

        Files.copy(Path.of("src/test/resources/run-format-1/run.json"), folder.resolve("run.json"));
        runThere(RANK).isRefused("report.html would overwrite");
    }

    @Test
    void whatTheNewRunDoesNotMakeGoesUnlessTheUserChangedIt() throws IOException {
        runThere(RANK + " --curves").succeeded();
        runThere(RANK).succeeded();
        assertThat(folder.resolve("curves.tsv")).doesNotExist();

        runThere(RANK + " --curves").succeeded();
        Files.writeString(folder.resolve("curves.tsv"), "my remark", APPEND);
        runThere(RANK).succeeded();
        assertThat(folder.resolve("curves.tsv")).content().endsWith("my remark");
    }

    @Test
    void aRecordCannotNameAFileOutsideItsFolder() throws IOException {
        runThere(RANK + " --curves").succeeded();
        Path outside = Files.move(folder.resolve("curves.tsv"), home.resolve("curves.tsv"));
        Path record = folder.resolve("run.json");
        Files.writeString(record, Files.readString(record).replace("\"curves.tsv\"", "\"../curves.tsv\""));

        runThere(RANK).succeeded();

        assertThat(outside).exists();
    }

    @Test
    void theTruthNeitherCollidesWithAResultNorOutlastsItsRun() throws IOException {
        for (String truth : List.of("results/simulated.tsv", "results/run.json", "new/../results/simulated.tsv")) {
            runThere(SIMULATE + " --truth @" + truth).isRefused("Two results would go to");
        }
        assertThat(folder).doesNotExist();

        runThere(SIMULATE + " --truth @results/truth.txt").succeeded();
        runThere(SIMULATE + " --truth @results/truth.txt").succeeded();
        assertThat(folder.resolve("truth.txt")).hasSameTextualContentAs(home.resolve("truth.txt"));
        runThere(SIMULATE + " --seed 2").succeeded();
        assertThat(contents()).containsOnlyKeys("simulated.tsv", "run.json");
    }

    @Test
    void theDraftsOfAKilledRunAreRemovedAndThoseOfALiveOneKept() throws Exception {
        Files.writeString(Files.createDirectory(folder).resolve(".kmrank-dead.tmp"), "half a table");
        Path live = Files.createFile(folder.resolve(".kmrank-1a.tmp"));

        try (FileChannel writer = FileChannel.open(live, WRITE)) {
            writer.lock();
            Outcome.ofScript(home, "kmrank " + SIMULATE + " -o results").succeeded();
        }

        assertThat(contents()).containsOnlyKeys(".kmrank-1a.tmp", "simulated.tsv", "run.json");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRunWaitsWhileAnotherWritesItsFolder(@TempDir Path shared) throws Exception {
        FolderLock.holding(shared.resolve("out"), () -> {
            // The system lists a process that waits for a lock behind an arrow, with the file's number.
            assertThatCode(() -> Outcome.ofScript(shared, """
                    { kmrank simulate --genes 30 -o out; echo $? >status; } >/dev/null 2>&1 &
                    until grep -q -e "->.*:$(stat -c %i out/.kmrank.lock) " /proc/locks || test -e status; do sleep 0.05; done
                    """).succeeded()).doesNotThrowAnyException();
            assertThat(shared.resolve("out/simulated.tsv")).doesNotExist();
        });
        Outcome.ofScript(shared, "until test -s status; do sleep 0.05; done").succeeded();

        assertThat(shared.resolve("status")).hasContent("0");
        assertThat(shared.resolve("out").toFile().list())
                .contains("simulated.tsv")
                .doesNotContain(".kmrank.lock");
    }
}
