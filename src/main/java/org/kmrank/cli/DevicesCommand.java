package org.kmrank.cli;

import java.util.List;
import java.util.Locale;
import org.kmrank.api.Backends;
import org.kmrank.engine.Workers;
import org.kmrank.io.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "devices", description = "List the back ends and, for one that is unavailable, why and what to do.")
final class DevicesCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Override
    public void run() {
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
