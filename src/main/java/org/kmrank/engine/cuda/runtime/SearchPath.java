package org.kmrank.engine.cuda.runtime;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Where CUDA may be installed: as a toolkit, in a conda environment, by pip, or by the system's packages. */
public final class SearchPath {
    /** Names the folders of the libraries, and ends all searching. */
    public static final String VARIABLE = "KMRANK_CUDA_LIBRARIES";

    private final Map<String, String> environment;

    public SearchPath(Map<String, String> environment) {
        this.environment = environment;
    }

    /** The folders that the user named. */
    List<Path> chosen() {
        return folders(VARIABLE).toList();
    }

    /** The folders of each possible installation, those that the environment points to first. */
    public List<List<Path>> installations() {
        if (!chosen().isEmpty()) {
            return List.of(chosen());
        }
        List<List<Path>> found = new ArrayList<>();
        Stream.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV")
                .flatMap(this::folders)
                .forEach(prefix -> addPrefix(prefix, found));
        found.add(folders("LD_LIBRARY_PATH").toList());
        Stream.of(
                        Stream.of(Path.of("/usr/local/cuda")),
                        matches(Path.of("/usr/local"), "cuda-*").stream(),
                        Stream.of(Path.of("/opt/cuda")),
                        // The prefixes of the programs in use, among them the active Python's.
                        folders("PATH").flatMap(bin -> Stream.ofNullable(bin.getParent())),
                        Stream.of(Path.of("/usr"), Path.of(System.getProperty("user.home"), ".local")))
                .flatMap(prefixes -> prefixes)
                .distinct()
                .forEach(prefix -> addPrefix(prefix, found));
        return found;
    }

    private static void addPrefix(Path prefix, List<List<Path>> found) {
        found.add(Stream.of("lib64", "lib", "lib/x86_64-linux-gnu", "Library/bin", "bin")
                .map(prefix::resolve)
                .filter(Files::isDirectory)
                .toList());
        Stream.concat(Stream.of(prefix.resolve("Lib")), matches(prefix.resolve("lib"), "python3*").stream())
                .flatMap(python -> matches(python, "{site,dist}-packages").stream())
                .forEach(packages -> {
                    // pip gives each library of CUDA 12 a folder of its own, and puts those of CUDA 13 in one.
                    found.add(matches(packages.resolve("nvidia"), "*").stream()
                            .flatMap(wheel -> matches(wheel, "{lib,bin}").stream())
                            .toList());
                    // On Windows, PyTorch brings its own.
                    found.add(matches(packages.resolve("torch"), "lib"));
                });
    }

    /** The entries of a folder that match a glob, last name first; none if the folder can't be read. */
    public static List<Path> matches(Path folder, String glob) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            return StreamSupport.stream(entries.spliterator(), false)
                    .sorted(Comparator.reverseOrder())
                    .toList();
        } catch (IOException _) {
            return List.of();
        }
    }

    /** An empty entry would mean the working folder, which is no place to load code from. */
    private Stream<Path> folders(String variable) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault(variable, ""))
                .filter(entry -> !entry.isEmpty())
                .flatMap(SearchPath::parse);
    }

    private static Stream<Path> parse(String entry) {
        try {
            return Stream.of(Path.of(entry).toAbsolutePath());
        } catch (InvalidPathException _) {
            return Stream.empty();
        }
    }
}
