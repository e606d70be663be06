package org.kmrank.io.table;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.kmrank.io.Content;
import org.kmrank.text.TextCells;

/** The SHA-256 of files, taken from the very bytes that are read or written, as a pipe can't be read twice. */
public final class Fingerprints {
    private static final ScopedValue<Fingerprints> WATCHING = ScopedValue.newInstance();

    private final Map<Path, String> read = new HashMap<>();

    /** Runs the work, and takes the fingerprint of each table or list that it reads on this thread. */
    public <T> T watch(Supplier<T> work) {
        return ScopedValue.where(WATCHING, this).call(work::get);
    }

    /** Empty for a file that was not read. */
    public Optional<String> ofRead(Path file) {
        return Optional.ofNullable(read.get(file));
    }

    public static String of(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return finish(new DigestInputStream(in, sha256()));
        } catch (IOException problem) {
            throw TableFile.unreadable(TextCells.oneLine(file.toString()), problem);
        }
    }

    /** The same content, which tells its fingerprint once it is written. */
    public static Content telling(Content content, Consumer<String> listener) {
        return out -> {
            MessageDigest digest = sha256();
            content.writeTo(new DigestOutputStream(out, digest));
            listener.accept(HexFormat.of().formatHex(digest.digest()));
        };
    }

    static <T> T reading(Path file, InputStream in, IOFunction<InputStream, T> reader) throws IOException {
        if (!WATCHING.isBound()) {
            return reader.apply(in);
        }
        DigestInputStream digesting = new DigestInputStream(in, sha256());
        T result = reader.apply(CloseShieldInputStream.wrap(digesting));
        WATCHING.get().read.put(file, finish(digesting));
        return result;
    }

    private static String finish(DigestInputStream in) throws IOException {
        in.transferTo(OutputStream.nullOutputStream());
        return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException problem) {
            throw new IllegalStateException("Every Java has SHA-256.", problem);
        }
    }
}
