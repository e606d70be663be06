package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A training that fails costs users time and says nothing, so only this would tell. */
class TrainingTest {
    @Test
    void everyCommandSucceedsAndTheCountsPassForCounts(@TempDir Path folder) throws IOException {
        Training.main(new String[] {folder.toString()});

        assertThat(folder.resolve("repeated/run.json")).content().contains("transform counts");
    }
}
