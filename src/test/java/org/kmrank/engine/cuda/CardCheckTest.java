package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.cli.Kmrank;

/** {@code kmrank devices --check} on the stand-ins. */
class CardCheckTest {
    @TempDir
    Path folder;

    private Child check(String parts) {
        return Child.java(StandIns.environment(), folder, Kmrank.class, "devices", "--small", "--check", parts);
    }

    @Test
    void aSoundCardPasses() {
        Child run = check("parity,pairs");

        assertThat(run.status()).as(run.out() + run.err()).isZero();
        assertThat(run.out())
                .contains("CPU stand-in for a card")
                .containsPattern("fits, dense +\\de-\\d\\d\n")
                .containsPattern("all pairs of .* the same\n")
                .endsWith("The card passed.\n");
    }

    @Test
    void aKernelThatDoesNotCompileFailsAndNoFolderIsNamed() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("kernels")).resolve("pairs.cu"), "#error in /home/me/x");

        Child run = check("pairs");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains("nvrtcCompileProgram", "[path]", "The card FAILED in: all pairs")
                .doesNotContain("/home", "/tmp");
    }

    @Test
    void anUnknownPartIsRefused() {
        assertThat(check("speed").status()).isEqualTo(2);
    }
}
