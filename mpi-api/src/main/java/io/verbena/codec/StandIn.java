package io.verbena.codec;

import java.io.Serial;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes the place of a record, a container or a segment in Java's serialisation, and turns back into it. */
@SuppressWarnings("serial") // The parts are replaced in their turn.
final class StandIn implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    /** A record's class, a container's kind, or a segment's bytes. */
    private final Object form;

    /** A record's description, or a container's comparator. */
    private final @Nullable Object detail;

    private final @Nullable Object[] parts;

    private StandIn(Object form, @Nullable Object detail, @Nullable Object[] parts) {
        this.form = form;
        this.detail = detail;
        this.parts = parts;
    }

    static @Nullable StandIn of(Object value) {
        if (value instanceof MemorySegment segment) {
            return new StandIn(segment.toArray(ValueLayout.JAVA_BYTE), null, new Object[0]);
        }
        if (ClassShape.of(value.getClass()) instanceof RecordShape shape) {
            return new StandIn(value.getClass(), shape.description(value), shape.slotsOf(value));
        }
        int kind = ContainerCodec.kindOf(value);
        return kind == ValueTag.NONE
                ? null
                : new StandIn(kind, ContainerCodec.comparator(value), ContainerCodec.elements(value));
    }

    @Serial
    private Object readResolve() {
        if (form instanceof byte[] bytes) {
            return PrimitiveArrays.segment(bytes, 0, bytes.length);
        }
        if (form instanceof Integer kind) {
            return ContainerCodec.finish(kind, ContainerCodec.begin(kind, detail, parts), parts);
        }
        Class<?> type = (Class<?>) form;
        if (!(ClassShape.of(type) instanceof RecordShape shape)
                || !Arrays.equals(shape.description(shape), (byte[]) detail)) {
            throw CodecException.otherVersion(type.getName(), null);
        }
        return shape.make(parts);
    }
}
