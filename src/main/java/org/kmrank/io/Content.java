package org.kmrank.io;

import java.io.IOException;
import java.io.OutputStream;
import org.kmrank.data.Tasks;

/** The bytes of one result. */
@FunctionalInterface
public interface Content {
    /** Writes everything, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;

    /** The same bytes, made on these threads where that pays. */
    default Content on(Tasks tasks) {
        return this;
    }
}
