import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.report.Browser;

/** The measurements of bench/report, each a median. Takes the folder that holds genome.tsv, and the number of runs. */
public final class ReportSpeed {
    public static void main(String[] arguments) throws Exception {
        Path work = Path.of(arguments[0]);
        int runs = Integer.parseInt(arguments[1]);
        double[] plain = new double[runs];
        double[] whole = new double[runs];
        for (int run = 0; run < runs; run++) {
            plain[run] = rank(work);
            whole[run] = rank(work, "-o", work.resolve("results").toString());
        }
        Path report = work.resolve("results/report.html");
        double[] usable = new double[runs];
        for (int run = 0; run < runs; run++) {
            usable[run] = secondsToUse(report);
        }
        System.out.printf("report.html          %.1f MB%n", Files.size(report) / 1e6);
        System.out.printf("rank                 %.2f s%n", median(plain));
        System.out.printf("rank -o              %.2f s, %.0f%% more%n", median(whole), 100 * (median(whole) / median(plain) - 1));
        System.out.printf("opened and searched  %.2f s%n", median(usable));
    }

    /** The whole process. */
    private static double rank(Path work, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("./kmrank", "rank", work.resolve("genome.tsv").toString()));
        command.addAll(List.of(options));
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectOutput(work.resolve("printed.tsv").toFile())
                .redirectError(Redirect.DISCARD)
                .start();
        if (process.waitFor() != 0) {
            throw new IllegalStateException("Failed: " + command);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** In a new browser, from the start of loading until every plot and then a gene that was searched for are drawn. */
    private static double secondsToUse(Path report) {
        try (Browser browser = Browser.chromium(report.getParent())) {
            browser.open(report);
            browser.search("gene23456");
            double seconds = ((Number) browser.evaluate("performance.now()")).doubleValue() / 1000;
            if (!"gene23456".equals(browser.evaluate("document.querySelector('#detail:has(.curve) h3').textContent"))) {
                throw new IllegalStateException("The search did not show its gene.");
            }
            return seconds;
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
