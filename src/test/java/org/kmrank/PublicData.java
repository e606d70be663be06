package org.kmrank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The public data sets, which lie beside the checkout. */
public final class PublicData {
    private static final Path SHARED = Path.of("../shared");

    private PublicData() {}

    /** Skips the test only where none of the shared material is present. Elsewhere a missing file is a failure. */
    public static Path file(String name) {
        assumeTrue(Files.isDirectory(SHARED), "The public data sets are not in " + SHARED);
        Path file = SHARED.resolve("data").resolve(name);
        assertThat(file).exists();
        return file;
    }
}
