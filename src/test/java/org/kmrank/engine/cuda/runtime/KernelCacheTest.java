package org.kmrank.engine.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.engine.cuda.StandIns;
import org.kmrank.engine.cuda.em.Hankel;

class KernelCacheTest {
    @TempDir
    Path folder;

    private byte compilations;

    private byte[] compile() {
        return new byte[] {++compilations, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    }

    @Test
    void aRecipeIsCompiledOnce() {
        byte[] first = new KernelCache(folder).get("a", this::compile);

        assertThat(new KernelCache(folder).get("a", this::compile)).isEqualTo(first);
        assertThat(new KernelCache(folder).get("b", this::compile)).isNotEqualTo(first);
    }

    @Test
    void aCutFileIsCompiledAgain() throws IOException {
        KernelCache cache = new KernelCache(folder);
        cache.get("a", this::compile);
        Path file = SearchPath.matches(folder, "*").getFirst();

        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 12));

        assertThat(cache.get("a", this::compile)).hasSize(10).startsWith(2);
        assertThat(cache.get("a", this::compile)).startsWith(2);
    }

    @Test
    void aFolderThatCannotBeMadeOnlyCostsTime() throws IOException {
        KernelCache cache =
                new KernelCache(Files.createFile(folder.resolve("file")).resolve("kernels"));

        assertThat(cache.get("a", this::compile)).startsWith(1);
        assertThat(cache.get("a", this::compile)).startsWith(2);
    }

    @Test
    void aChangedHeaderOrConstantIsAnotherEntry() {
        StandIns.open().close();
        UnaryOperator<String> packed = KernelCompiler::packedSource;
        UnaryOperator<String> edited = name -> packed.apply(name) + (name.equals("course.cuh") ? "\n" : "");
        KernelCache cache = new KernelCache(folder);

        new KernelCompiler(90, packed, cache).cubin(Hankel.PROGRAM);
        new KernelCompiler(90, packed, cache).cubin(Hankel.PROGRAM);
        new KernelCompiler(90, packed, cache).cubin(Hankel.PROGRAM.with("OTHER", 1));
        new KernelCompiler(90, edited, cache).cubin(Hankel.PROGRAM);

        assertThat(SearchPath.matches(folder, "*")).hasSize(3);
    }
}
