package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.cuda.Requirement.require;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.SearchPath;

/** Every kernel through NVIDIA's own compiler, which needs no card. */
class NvrtcTest {
    @Test
    void everyKernelFileIsAProgram() {
        assertThat(CompileAll.programs(1))
                .extracting(Program::file)
                .containsExactlyInAnyOrderElementsOf(SearchPath.matches(Path.of("kernels"), "*.cu").stream()
                        .map(file -> file.getFileName().toString())
                        .toList());
    }

    /** For an H100, and for a consumer card, which has room for fewer blocks. */
    @ParameterizedTest
    @ValueSource(strings = {"90 1 10 11 48", "86 2"})
    void everyProgramCompilesWithoutAWarningOrASpill(String architectureAndDimensions) {
        try {
            CompileAll.installedNvrtc();
        } catch (BackendUnavailableException absent) {
            require(false, "Needs NVRTC: " + absent.getMessage());
        }

        String[] numbers = architectureAndDimensions.split(" ");
        // The binding must load even if each of its symbols is looked for, some of which CUDA 13 lacks.
        Child compiler = Child.java(Map.of("LD_BIND_NOW", "1"), CompileAll.class, numbers);

        assertThat(compiler.status()).as(compiler.err()).isZero();
        assertThat(compiler.out().lines().filter(line -> line.contains(" is ELF ")))
                .hasSameSizeAs(CompileAll.programs(
                        Stream.of(numbers).skip(1).mapToInt(Integer::parseInt).toArray()));
        assertThat(compiler.out()).contains("knows the architecture: true").doesNotContainIgnoringCase("warning");
        assertThat(compiler.out().lines().filter(line -> line.contains("spill")))
                .isNotEmpty()
                .allMatch(line -> line.contains(" 0 bytes spill stores"));
    }
}
