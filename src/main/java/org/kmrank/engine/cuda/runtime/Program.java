package org.kmrank.engine.cuda.runtime;

import java.util.List;
import java.util.stream.Stream;

/**
 * A file of {@code kernels/} with the constants that it is compiled for.
 *
 * @param threads the size of its kernels' blocks, which they know as {@code THREADS}
 * @param defines each as {@code NAME=value}
 */
public record Program(String file, int threads, List<String> defines) {
    public Program(String file, int threads) {
        this(file, threads, List.of("THREADS=" + threads));
    }

    /** Java's decimal form of a double is also C's, and reads back as the same number. */
    public Program with(String name, Number value) {
        return new Program(
                file,
                threads,
                Stream.concat(defines.stream(), Stream.of(name + "=" + value)).toList());
    }
}
