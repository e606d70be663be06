package org.kmrank.engine.cuda.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas2;
import jcuda.jcusolver.JCusolver;
import jcuda.nvrtc.JNvrtc;
import org.kmrank.engine.BackendUnavailableException;

/**
 * Loads the driver, a toolkit and JCuda's bindings to them, once in a process.
 *
 * <p>The toolkit's libraries are loaded by path, so the bindings find them under their names wherever they lie. JCuda
 * loads a binding from the temporary folder if a file of that name is there, and else unpacks it there. So that folder
 * is a private one for the moment of loading: nobody else can plant a file in it, and for CUDA 13 it holds the bindings
 * as {@link CudaVersionPatch} has changed them.
 */
public final class Bindings {
    private enum Binding {
        DRIVER("JCudaDriver", () -> JCudaDriver.setExceptionsEnabled(false)),
        NVRTC("JNvrtc", () -> JNvrtc.setExceptionsEnabled(false)),
        CUBLAS("JCublas2", () -> JCublas2.setExceptionsEnabled(false)),
        CUSOLVER("JCusolver", () -> JCusolver.setExceptionsEnabled(false));

        final String stem;

        /** Any call makes the class load its native half. */
        @SuppressWarnings("ImmutableEnumChecker")
        final Runnable firstCall;

        Binding(String stem, Runnable firstCall) {
            this.stem = stem;
            this.firstCall = firstCall;
        }
    }

    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";
    private static final Set<Binding> loaded = EnumSet.noneOf(Binding.class);

    private Bindings() {}

    /** Fails at once where there is no driver, before anything of JCuda is touched. */
    public static synchronized void loadDriver(Platform platform, SearchPath search) {
        for (Path folder : search.chosen()) {
            SearchPath.matches(folder, platform.driverFile).forEach(Bindings::loadFile);
        }
        try {
            SymbolLookup _ = SymbolLookup.libraryLookup(platform.driverFile, Arena.global());
        } catch (IllegalArgumentException absent) {
            throw new BackendUnavailableException(
                    "No NVIDIA driver was found (" + platform.driverFile
                            + "); install it if this machine has an NVIDIA card, or use --backend cpu.",
                    absent);
        }
        load(Binding.DRIVER, Toolkit.OLDEST_CUDA);
    }

    /** Binds to those of the libraries that the toolkit has. The first toolkit of a process stays. */
    public static synchronized void loadToolkit(Toolkit toolkit) {
        if (!loaded.contains(Binding.NVRTC)) {
            toolkit.files().values().forEach(Bindings::loadFile);
        }
        load(Binding.NVRTC, toolkit.cuda());
        if (toolkit.files().keySet().containsAll(Library.REQUIRED)) {
            load(Binding.CUBLAS, toolkit.cuda());
            load(Binding.CUSOLVER, toolkit.cuda());
        }
    }

    private static void loadFile(Path file) {
        try {
            System.load(file.toString());
        } catch (UnsatisfiedLinkError problem) {
            throw new BackendUnavailableException(
                    "A CUDA library can't be loaded (" + problem.getMessage() + "); reinstall it, or set "
                            + SearchPath.VARIABLE + " to the folder of another CUDA.",
                    problem);
        }
    }

    private static void load(Binding binding, int cuda) {
        if (loaded.contains(binding)) {
            return;
        }
        String shared = System.getProperty(TEMPORARY_FOLDER);
        try {
            Path folder = Files.createTempDirectory("kmrank-jcuda");
            Path file = folder.resolve(LibUtils.createLibraryFileName(
                    LibUtils.createPlatformLibraryName(binding.stem + "-" + JCudaVersion.get())));
            try {
                Files.write(file, unpack(file.getFileName().toString(), cuda));
                System.setProperty(TEMPORARY_FOLDER, folder.toString());
                binding.firstCall.run();
                loaded.add(binding);
            } finally {
                System.setProperty(TEMPORARY_FOLDER, shared);
                // Windows keeps a loaded library's file, so this may fail.
                List.of(file, folder).forEach(path -> path.toFile().delete());
            }
        } catch (IOException | LinkageError problem) {
            String reason = reason(problem);
            String advice = reason.contains("undefined symbol")
                    ? "unset LD_BIND_NOW if it is set, or update CUDA and its driver"
                    : "point java.io.tmpdir at a folder that can hold programs";
            throw new BackendUnavailableException(
                    "The Java binding " + binding.stem + " can't be loaded from " + shared + " (" + reason + "); "
                            + advice + ", or use --backend cpu.",
                    problem);
        }
    }

    private static byte[] unpack(String name, int cuda) throws IOException {
        try (InputStream packed = Objects.requireNonNull(LibUtils.class.getResourceAsStream("/lib/" + name), name)) {
            byte[] library = packed.readAllBytes();
            if (cuda != Toolkit.OLDEST_CUDA) {
                CudaVersionPatch.apply(library, Toolkit.OLDEST_CUDA, cuda);
            }
            return library;
        }
    }

    /** JCuda's message is two stack traces, of which the last has the loader's words. */
    private static String reason(Throwable problem) {
        return problem.toString()
                .lines()
                .filter(line -> line.startsWith("java."))
                .reduce((_, later) -> later)
                .orElse(problem.toString());
    }
}
