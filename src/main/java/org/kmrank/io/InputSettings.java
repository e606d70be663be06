package org.kmrank.io;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Transform;

/**
 * What to read and how. A null leaves the choice to the file.
 *
 * @param file the table of genes by samples; {@code -} is standard input
 * @param columns a regular expression: only sample columns whose header has a match are used
 * @param times the times of the sample columns, as {@code 0,10,25} or {@code first:step:last}
 */
public record InputSettings(
        Path file,
        @Nullable String columns,
        @Nullable String times,
        @Nullable Sheet sheet,
        Transform transform) {
    /** A sample sheet, and the names of its columns where they can't be told: several joined by commas, or {@code none}. */
    public record Sheet(
            Path file,
            @Nullable String timeColumn,
            @Nullable String seriesColumn,
            @Nullable String subjectColumn,
            @Nullable String batchColumn) {
        public Sheet(Path file, @Nullable String timeColumn, @Nullable String seriesColumn) {
            this(file, timeColumn, seriesColumn, null, null);
        }
    }

    public static InputSettings of(Path file) {
        return new InputSettings(file, null, null, null, Transform.AUTO);
    }
}
