package org.kmrank.engine.cuda.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The bytes of a C structure, which a kernel takes by value. */
public record Struct(byte[] bytes) {
    private static final int MAX_BYTES = 1024;

    /**
     * Lays out fields as C does: an {@code Integer} as {@code int}, a {@code Long} as {@code size_t}, a {@code Double} as {@code double}, a
     * {@link DeviceArray} as a pointer, and a {@code Struct}, which must hold a pointer or a double, as itself.
     */
    public static Struct of(Object... fields) {
        ByteBuffer buffer = ByteBuffer.allocate(MAX_BYTES).order(ByteOrder.nativeOrder());
        for (Object field : fields) {
            switch (field) {
                case Integer value -> buffer.putInt(value);
                case Long value -> align(buffer).putLong(value);
                case Double value -> align(buffer).putDouble(value);
                case DeviceArray array -> align(buffer).putLong(array.address());
                case Struct struct -> align(buffer).put(struct.bytes);
                default -> throw new IllegalArgumentException("No kernel takes a " + field.getClass() + ".");
            }
        }
        return new Struct(Arrays.copyOf(buffer.array(), align(buffer).position()));
    }

    private static ByteBuffer align(ByteBuffer buffer) {
        return buffer.position(Math.ceilDiv(buffer.position(), Long.BYTES) * Long.BYTES);
    }
}
