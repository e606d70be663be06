package org.kmrank.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kmrank.api.Backends;
import org.kmrank.engine.Workers;
import org.kmrank.io.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "devices",
        description = "List the back ends and, for one that is unavailable, why and what to do.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank devices", "  kmrank devices --check", "  kmrank devices --check parity,pairs"})
final class DevicesCommand implements Callable<Integer> {
    @ParentCommand
    private Kmrank kmrank;

    @Option(
            names = "--check",
            paramLabel = "PART",
            arity = "0..*",
            split = ",",
            description =
                    "Test the first card against the processor, and time both; it takes some minutes. The parts are"
                            + " parity, genome, rows, series, power and pairs (default: all).")
    private @Nullable List<String> parts;

    /** Sizes that the stand-in libraries can run. */
    @Option(names = "--small", hidden = true)
    private boolean isSmall;

    @Override
    public Integer call() throws IOException {
        if (parts == null) {
            list();
            return 0;
        }
        boolean hasPassed = CardCheck.run(
                parts,
                isSmall,
                line -> OutputOptions.print(kmrank, out -> out.write((line + "\n").getBytes(StandardCharsets.UTF_8))));
        return hasPassed ? 0 : Kmrank.FAILURE;
    }

    private void list() {
        // Only the full JVM can tell the width of its vectors.
        kmrank.startup().expect(Startup.ANY_AMOUNT);
        List<Backends.Device> devices = Backends.list(Workers.all());
        OutputOptions.print(
                kmrank,
                new Table(devices.size())
                        .text(
                                "backend",
                                row -> devices.get(row).backend().name().toLowerCase(Locale.ROOT))
                        .text("status", row -> devices.get(row).isAvailable() ? "available" : "unavailable")
                        .text("detail", row -> devices.get(row).detail()));
    }
}
