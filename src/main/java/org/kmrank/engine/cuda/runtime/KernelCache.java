package org.kmrank.engine.cuda.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * Compiled kernels on disk, each named by a digest of all that went into it. The cache only saves time: a folder that
 * can't be written, or a damaged file, means compiling again.
 */
public record KernelCache(Path folder) {
    public static KernelCache ofUser(Map<String, String> environment) {
        String chosen = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path caches = chosen.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(chosen);
        return new KernelCache(caches.resolve("kmrank", "kernels"));
    }

    /** The part for one architecture. */
    public KernelCache of(int architecture) {
        return new KernelCache(folder.resolve("sm_" + architecture));
    }

    public int size() {
        return SearchPath.matches(folder, "*.bin").size();
    }

    byte[] get(String recipe, Supplier<byte[]> compile) {
        Path file = folder.resolve(UUID.nameUUIDFromBytes(recipe.getBytes(StandardCharsets.UTF_8)) + ".bin");
        return read(file).orElseGet(() -> {
            byte[] cubin = compile.get();
            replace(file, withChecksum(cubin));
            return cubin;
        });
    }

    /** The driver takes machine code without its length, so a cut file would crash it. Hence the checksum. */
    private static Optional<byte[]> read(Path file) {
        try {
            byte[] stored = Files.readAllBytes(file);
            byte[] cubin = Arrays.copyOf(stored, Math.max(0, stored.length - Long.BYTES));
            return cubin.length > 0 && Arrays.equals(stored, withChecksum(cubin))
                    ? Optional.of(cubin)
                    : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Writes a file of the cache if it can. Other processes see the whole of it or the one before. */
    public static void replace(Path file, byte[] content) {
        Path partial = file.resolveSibling(UUID.randomUUID() + ".part");
        try {
            Files.createDirectories(file.getParent());
            Files.move(Files.write(partial, content), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException _) {
            partial.toFile().delete();
        }
    }

    private static byte[] withChecksum(byte[] cubin) {
        CRC32 checksum = new CRC32();
        checksum.update(cubin);
        return ByteBuffer.allocate(cubin.length + Long.BYTES)
                .put(cubin)
                .putLong(checksum.getValue())
                .array();
    }
}
