package org.kmrank.engine.cuda.runtime;

import java.util.Set;
import org.kmrank.engine.BackendUnavailableException;

/** The systems that JCuda has native libraries for. */
public enum Platform {
    LINUX("libcuda.so.1", 13),
    /** JCuda's libraries name CUDA 12's, and only their Linux builds can be retargeted. */
    WINDOWS("nvcuda.dll", 12);

    final String driverFile;
    public final int newestCuda;

    Platform(String driverFile, int newestCuda) {
        this.driverFile = driverFile;
        this.newestCuda = newestCuda;
    }

    public static Platform current() {
        return of(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    static Platform of(String system, String processor) {
        if (Set.of("amd64", "x86_64").contains(processor)) {
            if (system.startsWith("Linux")) {
                return LINUX;
            }
            if (system.startsWith("Windows")) {
                return WINDOWS;
            }
        }
        throw new BackendUnavailableException("The CUDA back end needs Linux or Windows on x86-64, and this is "
                + system + " on " + processor + "; use --backend cpu.");
    }
}
