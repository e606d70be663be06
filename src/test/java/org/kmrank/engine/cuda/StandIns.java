package org.kmrank.engine.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.cuda.Requirement.require;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cuda.runtime.KernelCompiler;
import org.kmrank.engine.cuda.runtime.SearchPath;

/** The libraries of {@code native/}, built when first needed. What they compile is cached beside them. */
public final class StandIns {
    /** The variables of {@code native/standin.h}. */
    enum Dial {
        CARDS("standinCards"),
        SLOW_CARDS("standinSlowCards"),
        BUSY_CARDS("standinBusyCards"),
        USED_CARDS("standinUsedCards"),
        INITS("standinInits"),
        STARVED_LAUNCH("standinStarvedLaunch"),
        STARVED_PRODUCTS("standinStarvedProducts"),
        MEMORY_BYTES("standinMemoryBytes"),
        HIDDEN_BYTES("standinHiddenBytes"),
        BYTES_IN_USE("standinBytesInUse"),
        HANDLES_IN_USE("standinHandlesInUse"),
        REVERSE("standinReverse"),
        LAUNCHES("standinLaunches"),
        WAITS("standinWaits"),
        FAILING_LAUNCH("standinFailingLaunch");

        private final String symbol;

        Dial(String symbol) {
            this.symbol = symbol;
        }

        long get() {
            return cell().get(JAVA_LONG, 0);
        }

        void set(long value) {
            cell().set(JAVA_LONG, 0, value);
        }

        void during(long value, Runnable work) {
            long before = get();
            set(value);
            try {
                work.run();
            } finally {
                set(before);
            }
        }

        private MemorySegment cell() {
            return SymbolLookup.libraryLookup(folder().resolve("libcuda.so.1"), Arena.global())
                    .findOrThrow(symbol)
                    .reinterpret(Long.BYTES);
        }
    }

    private static final Path SOURCES = Path.of("native");
    private static Path folder;

    private StandIns() {}

    public static Backend open() {
        return open(KernelCompiler::packedSource);
    }

    /** With several lanes on any machine. */
    static Backend open(UnaryOperator<String> kernelSources) {
        return cards(0).open(new Workers(4), kernelSources);
    }

    static Cards cards(Integer... numbers) {
        return Cards.visible(environment()).numbered(List.of(numbers));
    }

    /** What makes a process use the stand-ins. */
    public static Map<String, String> environment() {
        return Map.of(
                SearchPath.VARIABLE,
                folder().toString(),
                "XDG_CACHE_HOME",
                folder().resolve("cache").toString());
    }

    private static synchronized Path folder() {
        if (folder == null) {
            require(
                    System.getProperty("os.name").equals("Linux")
                            && System.getProperty("os.arch").equals("amd64"),
                    "The CUDA stand-ins need Linux on x86-64.");
            require(
                    Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                            .anyMatch(bin -> Files.isExecutable(Path.of(bin, "g++"))),
                    "The CUDA stand-ins need g++.");
            try {
                folder = build();
            } catch (IOException problem) {
                throw new UncheckedIOException(problem);
            }
        }
        return folder;
    }

    private static Path build() throws IOException {
        CRC32 version = new CRC32();
        for (Path source : SearchPath.matches(SOURCES, "*")) {
            version.update(Files.readAllBytes(source));
        }
        Path out = Path.of("target", "stand-ins", Long.toHexString(version.getValue()))
                .toAbsolutePath();
        Path done = out.resolve("done");
        if (!Files.exists(done)) {
            Path bindings = Files.createDirectories(out.resolve("jcuda"));
            for (String binding : List.of("JCudaDriver", "JNvrtc", "JCublas2", "JCusolver")) {
                String file = "lib" + binding + "-" + JCudaVersion.get() + "-linux-x86_64.so";
                try (InputStream packed = LibUtils.class.getResourceAsStream("/lib/" + file)) {
                    Files.copy(packed, bindings.resolve(file), StandardCopyOption.REPLACE_EXISTING);
                }
            }
            Child build = Child.run(
                    Map.of(),
                    List.of("bash", SOURCES.resolve("build").toString(), bindings.toString(), out.toString()));
            assertThat(build.status()).as(build.err()).isZero();
            Files.createFile(done);
        }
        return out;
    }
}
