package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkNvrtc;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.nvrtc.nvrtcResult;

/**
 * Compiles kernels to machine code for one architecture, which unlike PTX loads on any driver of the same major
 * version. It needs NVRTC but no card, and may be used from many threads.
 */
public final class KernelCompiler {
    /** Machine code, and what the compiler had to say. */
    public record Output(byte[] cubin, String log) {}

    private static final Pattern INCLUDE = Pattern.compile("^#include \"(.+)\"", Pattern.MULTILINE);

    private final int architecture;
    private final UnaryOperator<String> sources;
    private final KernelCache cache;
    private final String version;

    /** Takes the text of each file of {@code kernels/} from {@code sources}. */
    public KernelCompiler(int architecture, UnaryOperator<String> sources, KernelCache cache) {
        this.architecture = architecture;
        this.sources = sources;
        this.cache = cache;
        int[] major = new int[1];
        int[] minor = new int[1];
        checkNvrtc("nvrtcVersion", JNvrtc.nvrtcVersion(major, minor));
        version = major[0] + "." + minor[0];
    }

    /** A file of {@code kernels/} as it is packed in the jar. */
    public static String packedSource(String file) {
        try (InputStream text =
                Objects.requireNonNull(KernelCompiler.class.getResourceAsStream("/kernels/" + file), file)) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    /** NVRTC's version, which is its CUDA's. */
    public String version() {
        return version;
    }

    public boolean knowsArchitecture() {
        int[] count = new int[1];
        checkNvrtc("nvrtcGetNumSupportedArchs", JNvrtc.nvrtcGetNumSupportedArchs(count));
        int[] known = new int[count[0]];
        checkNvrtc("nvrtcGetSupportedArchs", JNvrtc.nvrtcGetSupportedArchs(known));
        return Arrays.stream(known).anyMatch(other -> other == architecture);
    }

    /** The program's machine code, from the cache if it is there. */
    byte[] cubin(Program program) {
        String recipe = version + options(program) + sources.apply(program.file()) + headersOf(program);
        return cache.get(recipe, () -> compile(program, List.of()).cubin());
    }

    public Output compile(Program program, List<String> moreOptions) {
        Map<String, String> headers = headersOf(program);
        List<String> options = options(program);
        options.addAll(moreOptions);
        nvrtcProgram handle = new nvrtcProgram();
        checkNvrtc(
                "nvrtcCreateProgram",
                JNvrtc.nvrtcCreateProgram(
                        handle,
                        sources.apply(program.file()),
                        program.file(),
                        headers.size(),
                        headers.values().toArray(String[]::new),
                        headers.keySet().toArray(String[]::new)));
        try {
            int status = JNvrtc.nvrtcCompileProgram(handle, options.size(), options.toArray(String[]::new));
            String[] log = {""};
            checkNvrtc("nvrtcGetProgramLog", JNvrtc.nvrtcGetProgramLog(handle, log));
            if (status != nvrtcResult.NVRTC_SUCCESS) {
                throw new CudaCallException(
                        "nvrtcCompileProgram",
                        nvrtcResult.stringFor(status) + " on " + program.file() + " (" + log[0].strip() + ")");
            }
            long[] size = new long[1];
            checkNvrtc("nvrtcGetCUBINSize", JNvrtc.nvrtcGetCUBINSize(handle, size));
            byte[] cubin = new byte[Math.toIntExact(size[0])];
            checkNvrtc("nvrtcGetCUBIN", JNvrtc.nvrtcGetCUBIN(handle, cubin));
            return new Output(cubin, log[0]);
        } finally {
            JNvrtc.nvrtcDestroyProgram(handle);
        }
    }

    private List<String> options(Program program) {
        List<String> options = new ArrayList<>(List.of("--gpu-architecture=sm_" + architecture, "--std=c++17"));
        program.defines().forEach(define -> options.add("-D" + define));
        return options;
    }

    private Map<String, String> headersOf(Program program) {
        Map<String, String> headers = new TreeMap<>();
        addIncludes(sources.apply(program.file()), headers);
        return headers;
    }

    private void addIncludes(String text, Map<String, String> headers) {
        INCLUDE.matcher(text).results().map(include -> include.group(1)).forEach(name -> {
            if (!headers.containsKey(name)) {
                String header = sources.apply(name);
                headers.put(name, header);
                addIncludes(header, headers);
            }
        });
    }
}
