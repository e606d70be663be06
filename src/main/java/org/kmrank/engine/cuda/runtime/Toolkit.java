package org.kmrank.engine.cuda.runtime;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.kmrank.engine.BackendUnavailableException;

/**
 * The CUDA libraries of one installation.
 *
 * @param cuda the major version
 * @param files in the order of loading
 */
public record Toolkit(int cuda, Map<Library, Path> files) {
    static final int OLDEST_CUDA = 12;

    /**
     * The first installation that has all the wanted libraries, in the newest version that may be used.
     *
     * @param installations each as the folders that its libraries are spread over
     */
    public static Toolkit find(List<List<Path>> installations, Set<Library> wanted, Platform platform, int newestCuda) {
        for (List<Path> folders : installations) {
            for (int cuda = newestCuda; cuda >= OLDEST_CUDA; cuda--) {
                Toolkit toolkit = in(folders, platform, cuda);
                if (toolkit.files.keySet().containsAll(wanted)) {
                    return toolkit;
                }
            }
        }
        throw new BackendUnavailableException(whatIsMissing(installations, wanted, platform, newestCuda)
                + "; install CUDA " + newestCuda + "'s NVRTC, cuBLAS and cuSOLVER (conda: cuda-nvrtc libcublas"
                + " libcusolver cuda-version=" + newestCuda + "), or set " + SearchPath.VARIABLE
                + " to their folder.");
    }

    private static Toolkit in(List<Path> folders, Platform platform, int cuda) {
        Map<Library, Path> files = new EnumMap<>(Library.class);
        for (Library library : Library.values()) {
            folders.stream()
                    .flatMap(folder -> SearchPath.matches(folder, library.filePattern(platform, cuda)).stream())
                    .findFirst()
                    .ifPresent(file -> files.put(library, file));
        }
        return new Toolkit(cuda, files);
    }

    private static String whatIsMissing(
            List<List<Path>> installations, Set<Library> wanted, Platform platform, int newestCuda) {
        for (List<Path> folders : installations) {
            for (int cuda = platform.newestCuda; cuda >= OLDEST_CUDA; cuda--) {
                Toolkit toolkit = in(folders, platform, cuda);
                Optional<Path> found = wanted.stream()
                        .filter(toolkit.files::containsKey)
                        .findFirst()
                        .map(toolkit.files::get);
                if (found.isPresent()) {
                    String subject = "CUDA " + cuda + " in " + found.get().getParent();
                    return cuda > newestCuda
                            ? subject + " is too new for this driver or card"
                            : subject + " lacks " + toolkit.absent(wanted, platform);
                }
            }
        }
        return "The CUDA libraries were not found";
    }

    private String absent(Set<Library> wanted, Platform platform) {
        return wanted.stream()
                .filter(library -> !files.containsKey(library))
                .map(library -> library.filePattern(platform, cuda))
                .collect(Collectors.joining(", "));
    }
}
