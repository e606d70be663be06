package org.kmrank.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private String file;

    @BeforeEach
    void writeTable(@TempDir Path folder) throws IOException {
        file = Files.writeString(folder.resolve("table.csv"), """
                        gene,about,0h_r1,0h_r2,30min_r1,1h_r1,2h_r1,pool
                        up,kinase,-1,-1.5,0,1,2,0
                        flat,unknown,1,1,1,1,1,0
                        """).toString();
    }

    @Test
    void saysHowTheFileWasRead() {
        assertThat(Kmrank.run(out, err, "check", file)).isZero();
        assertThat(out.toString(UTF_8).replace(file, "FILE")).isEqualTo("""
                Read FILE (comma-separated text): 2 genes, 5 of 6 samples, 1 series; times from the headers, in minutes.
                Time course: 4 times from 0 to 120, 1 to 2 replicates; transform none; 1 gene set aside (constant: 1).
                Kept, as names of genes: about.
                Left out, as part of no time course: pool.

                Time course
                  time 0: 0h_r1, 0h_r2
                  time 30: 30min_r1
                  time 60: 1h_r1
                  time 120: 2h_r1
                  constant: flat
                """);
        assertThat(err.size()).isZero();
    }

    @Test
    void badInputGetsOneSentenceAndStatus2() {
        assertThat(Kmrank.run(out, err, "check", file, "--columns", "h_r1")).isEqualTo(2);
        assertThat(err.toString(UTF_8)).hasLineCount(1).contains(file, "3 distinct times", "at least 4");
        assertThat(out.size()).isZero();
    }

    @Test
    void aClosedPipeIsQuiet() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream closed = Channels.newOutputStream(pipe.sink())) {
            assertThat(Kmrank.run(closed, err, "check", file)).isZero();
        }
        assertThat(err.size()).isZero();
    }

    @Test
    void aFullDiskIsAnError() {
        OutputStream full = new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
                throw new IOException("No space left on device");
            }
        };
        assertThat(Kmrank.run(full, err, "check", file)).isEqualTo(1);
        assertThat(err.toString(UTF_8)).hasLineCount(1).contains("standard output: No space left on device");
    }
}
