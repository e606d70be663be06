package org.kmrank.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.io.table.TableFile;

/**
 * Chooses between the launcher's two JVMs. Every run begins in the brief one, which has no optimising compiler. Work
 * that would pay for that compiler starts again in the full one, before anything is printed or written.
 */
final class Startup {
    /** The property that names the script which started this JVM, if that is the brief one. */
    static final String LAUNCHER = "kmrank.launcher";

    /** Work that is to run in the full JVM whatever its size. */
    static final double ANY_AMOUNT = Double.POSITIVE_INFINITY;

    /** Here both take about as long, the second start included. */
    private static final double MOST_BRIEF_FLOPS = 8e9;

    /** The same for an analysis, in genes by samples by times: about six processor seconds in the brief JVM. */
    private static final double MOST_BRIEF_CELLS = 6e8;

    /** A table up to this size is read before the choice, which wastes half a second at worst. */
    private static final long MOST_BRIEF_BYTES = 32_000_000;

    /** A byte of gzip or of a workbook takes about so many times as long to read as a byte of text. */
    private static final int COST_OF_PACKING = 4;

    private final List<String> arguments;
    private final PrintWriter err;
    private final List<String> heldBack = new ArrayList<>();
    /** The script that started this JVM, for as long as the choice is open. */
    private @Nullable String launcher = System.getProperty(LAUNCHER);

    Startup(List<String> arguments, PrintWriter err) {
        this.arguments = arguments;
        this.err = err;
    }

    /** Does not return if the work, in floating-point operations, is better done in the full JVM. */
    void expect(double flops) {
        if (launcher != null && flops > MOST_BRIEF_FLOPS) {
            List<String> command = new ArrayList<>(List.of(launcher, "full", System.getProperty("java.class.path")));
            command.addAll(arguments);
            replaceProcess(command);
            settle();
        }
    }

    /**
     * The same for the analysis of a table. The null rounds make the first 20,000 genes of each series count four times,
     * the decompositions add 30 genes a time, and each gene has work of its own worth 15 samples and times.
     */
    void expectAnalysing(Experiment experiment) {
        double cells = 0;
        for (Series series : experiment.series()) {
            TimeCourse course = series.course();
            double genes = course.geneCount() + 3.0 * Math.min(course.geneCount(), 20_000) + 30.0 * course.timeCount();
            cells += genes * (course.sampleCount() + 15) * (course.timeCount() + 15);
        }
        expect(cells > MOST_BRIEF_CELLS ? ANY_AMOUNT : 0);
    }

    /** The same for a file that is about to be read: neither a large one nor a pipe may be read twice. */
    void expectReading(Path file) {
        if (launcher != null && (isStream(file) || bytesOfText(file) > MOST_BRIEF_BYTES)) {
            expect(ANY_AMOUNT);
        }
    }

    /** Keeps the run in this JVM from now on. */
    void settle() {
        launcher = null;
        heldBack.forEach(err::println);
        heldBack.clear();
    }

    /** Prints a line on standard error, once it is sure that no second start will print it again. */
    void say(String line) {
        heldBack.add(line);
        if (launcher == null) {
            settle();
        }
    }

    private static boolean isStream(Path file) {
        return file.toString().equals("-")
                || file.startsWith("/dev/stdin")
                || file.startsWith("/dev/fd")
                || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file));
    }

    private static long bytesOfText(Path file) {
        return file.toFile().length() * (TableFile.isPacked(file) ? COST_OF_PACKING : 1);
    }

    /**
     * Calls execv. Unlike a child process, that keeps the process id, which signals and schedulers go by, and all open
     * pipes. It returns only if it fails, and the run then goes on here: more slowly, but to the same bytes.
     */
    private static void replaceProcess(List<String> command) {
        Charset ofPaths = Charset.forName(System.getProperty("sun.jnu.encoding"), Charset.defaultCharset());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment argv = arena.allocate(ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                byte[] word = (command.get(i) + '\0').getBytes(ofPaths);
                argv.setAtIndex(ADDRESS, i, arena.allocate(word.length).copyFrom(MemorySegment.ofArray(word)));
            }
            Linker linker = Linker.nativeLinker();
            int _ = (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("execv"),
                            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS))
                    .invokeExact(argv.getAtIndex(ADDRESS, 0), argv);
        } catch (Throwable _) {
            // As if execv had failed.
        }
    }
}
