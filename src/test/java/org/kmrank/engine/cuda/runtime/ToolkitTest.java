package org.kmrank.engine.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.engine.BackendUnavailableException;

class ToolkitTest {
    private static final String CUDA_12 = "libnvrtc.so.12 libcublas.so.12 libcusolver.so.11 libcusolverMg.so.11";
    private static final String CUDA_13 = "libnvrtc.so.13 libcublas.so.13 libcusolver.so.12 libcusolverMg.so.12";

    @TempDir
    Path root;

    private void install(String folder, String files) throws IOException {
        Files.createDirectories(root.resolve(folder));
        for (String file : files.split(" ", -1)) {
            Files.createFile(root.resolve(folder, file));
        }
    }

    /** Leaves out whatever this machine has installed. */
    private Toolkit find(String variable, String folder, Platform platform, int newestCuda) {
        var installations = new SearchPath(Map.of(variable, root.resolve(folder).toString()))
                .installations().stream()
                        .filter(folders -> folders.stream().allMatch(path -> path.startsWith(root)))
                        .toList();
        return Toolkit.find(installations, Library.REQUIRED, platform, newestCuda);
    }

    @ParameterizedTest
    @CsvSource({
        "CUDA_HOME, cuda, cuda/lib64",
        "CONDA_PREFIX, env, env/lib",
        "LD_LIBRARY_PATH, libraries, libraries",
        "KMRANK_CUDA_LIBRARIES, libraries, libraries",
        "VIRTUAL_ENV, venv, venv/lib/python3.12/site-packages/nvidia/cu13/lib",
        "PATH, venv/bin, venv/lib/python3.12/site-packages/nvidia/cu13/lib"
    })
    void findsCuda13(String variable, String value, String folder) throws IOException {
        install(folder, CUDA_13 + " libnvrtc-builtins.so.13.0 libnvrtc-builtins.alt.so.13.0");

        Toolkit toolkit = find(variable, value, Platform.LINUX, 13);

        assertThat(toolkit.cuda()).isEqualTo(13);
        assertThat(toolkit.files().values())
                .startsWith(root.resolve(folder, "libnvrtc-builtins.so.13.0"), root.resolve(folder, "libnvrtc.so.13"));
    }

    @Test
    void findsCuda12SpreadOverPipsFolders() throws IOException {
        String wheels = "venv/lib/python3.11/site-packages/nvidia/";
        install(wheels + "cuda_nvrtc/lib", "libnvrtc.so.12");
        install(wheels + "cublas/lib", "libcublas.so.12 libcublasLt.so.12");
        install(wheels + "cusolver/lib", "libcusolver.so.11 libcusolverMg.so.11");

        assertThat(find("VIRTUAL_ENV", "venv", Platform.LINUX, 13).files()).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({
        "CUDA_PATH, cuda, cuda/bin",
        "VIRTUAL_ENV, venv, venv/Lib/site-packages/torch/lib",
        "PATH, python/Scripts, python/Lib/site-packages/torch/lib"
    })
    void findsCuda12OnWindows(String variable, String value, String folder) throws IOException {
        install(folder, "nvrtc64_120_0.dll cublas64_12.dll cusolver64_11.dll cusolverMg64_11.dll nvJitLink_120_0.dll");

        assertThat(find(variable, value, Platform.WINDOWS, 12).files()).hasSize(5);
    }

    /** A P100, a GTX 1080, a V100, an RTX 2080, an A100, an RTX 3090, an RTX 4090 and an H100. */
    @ParameterizedTest
    @CsvSource({"60, 2, 32", "61, 32, 4", "70, 2, 32", "75, 32, 2", "80, 2, 32", "86, 32, 2", "89, 64, 2", "90, 2, 64"})
    void knowsTheLanesForDoubles(int architecture, int driversRatio, int lanes) {
        assertThat(Card.doubleLanes(architecture, driversRatio)).isEqualTo(lanes);
    }

    @Test
    void takesTheNewestVersionThatTheDriverRuns() throws IOException {
        install("env/lib", CUDA_12 + " " + CUDA_13);

        assertThat(find("CONDA_PREFIX", "env", Platform.LINUX, 13).cuda()).isEqualTo(13);
        assertThat(find("CONDA_PREFIX", "env", Platform.LINUX, 12).cuda()).isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({
        "libz.so.1, 13, The CUDA libraries were not found; install CUDA 13",
        "libnvrtc.so.12 libcublas.so.12, 13, 'lacks libcusolver.so.11, libcusolverMg.so.11; install'",
        CUDA_13 + ", 12, is too new for this driver or card; install CUDA 12"
    })
    void saysWhatIsMissing(String files, int newestCuda, String message) throws IOException {
        install("env/lib", files);

        assertThatThrownBy(() -> find("CONDA_PREFIX", "env", Platform.LINUX, newestCuda))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"Mac OS X, x86_64", "Mac OS X, aarch64", "Linux, aarch64"})
    void otherPlatformsAreNamed(String system, String processor) {
        assertThatThrownBy(() -> Platform.of(system, processor))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContainingAll(system, processor, "--backend cpu");
    }
}
