package org.kmrank.engine.cuda.runtime;

import java.util.EnumSet;
import java.util.Set;

/** The libraries of a CUDA toolkit that kmrank loads, each after those that it needs. */
public enum Library {
    NVRTC_BUILTINS("nvrtc-builtins"),
    NVRTC("nvrtc"),
    JIT_LINK("nvJitLink"),
    CUBLAS_LT("cublasLt"),
    CUBLAS("cublas"),
    CUSPARSE("cusparse"),
    CUSOLVER("cusolver"),
    CUSOLVER_MG("cusolverMg");

    /** Those that JCuda links to. The rest are what these need in turn. */
    public static final Set<Library> REQUIRED = EnumSet.of(NVRTC, CUBLAS, CUSOLVER, CUSOLVER_MG);

    private final String stem;

    Library(String stem) {
        this.stem = stem;
    }

    /** The name under which Linux links to this library in a major version of CUDA. */
    String soname(int cuda) {
        return "lib" + stem + ".so." + version(cuda);
    }

    /** A glob for the library's file. */
    String filePattern(Platform platform, int cuda) {
        return switch (platform) {
            case LINUX -> this == NVRTC_BUILTINS ? soname(cuda) + ".*" : soname(cuda);
            case WINDOWS -> stem + (this == JIT_LINK ? "_" : "64_") + version(cuda) + "*.dll";
        };
    }

    private int version(int cuda) {
        return switch (this) {
            case CUSPARSE -> 12;
            case CUSOLVER, CUSOLVER_MG -> cuda - 1;
            default -> cuda;
        };
    }
}
