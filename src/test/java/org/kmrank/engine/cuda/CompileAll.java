package org.kmrank.engine.cuda;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cuda.em.DevicePartitions;
import org.kmrank.engine.cuda.em.FitProgram;
import org.kmrank.engine.cuda.em.Hankel;
import org.kmrank.engine.cuda.pairs.CardScreen;
import org.kmrank.engine.cuda.runtime.Bindings;
import org.kmrank.engine.cuda.runtime.KernelCache;
import org.kmrank.engine.cuda.runtime.KernelCompiler;
import org.kmrank.engine.cuda.runtime.Library;
import org.kmrank.engine.cuda.runtime.Platform;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.SearchPath;
import org.kmrank.engine.cuda.runtime.Toolkit;
import org.kmrank.engine.cuda.score.ScoreProgram;

/** Compiles every program with the installed NVRTC and prints the assembler's report. Arguments: sm, dimensions. */
final class CompileAll {
    private CompileAll() {}

    /** Every program of the product. */
    static List<Program> programs(int... dimensions) {
        List<Program> programs = new ArrayList<>(List.of(DevicePartitions.PROGRAM, Hankel.PROGRAM, CardScreen.PROGRAM));
        Arrays.stream(ScoreProgram.values()).map(ScoreProgram::program).forEach(programs::add);
        for (int m : dimensions) {
            Arrays.stream(FitProgram.values()).map(program -> program.of(m)).forEach(programs::add);
        }
        return programs;
    }

    static Toolkit installedNvrtc() {
        Platform platform = Platform.current();
        return Toolkit.find(
                new SearchPath(System.getenv()).installations(),
                EnumSet.of(Library.NVRTC),
                platform,
                platform.newestCuda);
    }

    public static void main(String[] arguments) {
        Bindings.loadToolkit(installedNvrtc());
        int[] numbers = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
        KernelCompiler compiler =
                new KernelCompiler(numbers[0], KernelCompiler::packedSource, KernelCache.ofUser(Map.of()));
        System.out.println("NVRTC " + compiler.version() + " knows the architecture: " + compiler.knowsArchitecture());
        Workers.all()
                .map(programs(Arrays.copyOfRange(numbers, 1, numbers.length)), program -> {
                    long start = System.nanoTime();
                    KernelCompiler.Output output = compiler.compile(program, List.of("--ptxas-options=-v"));
                    String format = new String(output.cubin(), 1, 3, StandardCharsets.US_ASCII);
                    return "== %s %s is %s after %d ms%n%s"
                            .formatted(
                                    program.file(),
                                    program.defines().stream().limit(2).toList(),
                                    format,
                                    (System.nanoTime() - start) / 1_000_000,
                                    output.log());
                })
                .forEach(System.out::print);
    }
}
