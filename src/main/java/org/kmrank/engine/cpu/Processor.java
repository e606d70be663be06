package org.kmrank.engine.cpu;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** What the JVM found out about this processor, for where the Vector API is absent or can't tell. */
final class Processor {
    private Processor() {}

    /** The doubles in one vector, from 2 to 8. */
    static int lanes() {
        int bytes = option("MaxVectorSize").map(Integer::parseInt).orElse(0);
        return Math.clamp(bytes / Double.BYTES, 2, 8);
    }

    static boolean hasFma() {
        return option("UseFMA").map(Boolean::parseBoolean).orElse(false);
    }

    private static Optional<String> option(String name) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class))
                    .map(options -> options.getVMOption(name).getValue());
        } catch (IllegalArgumentException _) {
            // Only HotSpot has these options.
            return Optional.empty();
        }
    }
}
