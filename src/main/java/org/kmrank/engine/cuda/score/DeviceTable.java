package org.kmrank.engine.cuda.score;

import java.util.stream.IntStream;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.cuda.runtime.DeviceArray.Doubles;
import org.kmrank.engine.cuda.runtime.DeviceArray.Ints;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Lane;

/**
 * A {@link ScoreTable} on the card.
 *
 * @param missing how many cells each gene lacks
 */
record DeviceTable(Doubles values, int width, int[] missing) {
    private static final int PIECE = Lane.STAGING_BYTES / Double.BYTES;

    /** Each lane copies some pieces. */
    static DeviceTable upload(Gpu gpu, ScoreTable table, DeviceMemory memory) {
        int cells = table.values().length;
        int genes = cells / table.width();
        Doubles values = gpu.run(() -> memory.doubles(cells));
        gpu.forEach(
                IntStream.range(0, Math.ceilDiv(cells, PIECE))
                        .mapToObj(piece -> piece * PIECE)
                        .toList(),
                Integer.MAX_VALUE,
                from -> values.slice(from, Math.min(PIECE, cells - from)).write(table.values(), from));
        return gpu.run(() -> {
            Ints missing = memory.ints(genes);
            ScoreProgram.LIKELIHOOD.launch(gpu, "countMissing", genes, values, genes, table.width(), missing);
            return new DeviceTable(values, table.width(), missing.read());
        });
    }
}
