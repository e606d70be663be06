package org.kmrank.engine.cpu.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** What the JVM found out about this processor. */
final class Processor {
    private Processor() {}

    /** The doubles in one of the Vector API's vectors, from 2 to 8. It takes 256 bits only from AVX2 on. */
    static int lanes() {
        int bytes = option("MaxVectorSize").map(Integer::parseInt).orElse(0);
        return option("UseAVX").filter("1"::equals).isPresent() ? 2 : Math.clamp(bytes / Double.BYTES, 2, 8);
    }

    /** Empty if this JVM does not tell. */
    static Optional<Boolean> hasFma() {
        return option("UseFMA").map(Boolean::parseBoolean);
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
