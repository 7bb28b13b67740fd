package io.verbena.runtime;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packs the application's buffers into byte arrays, and back. Each call returns the position after the data. */
public final class Packing {
    private final UserBuffers buffers;

    Packing(UserBuffers buffers) {
        this.buffers = buffers;
    }

    /** The bytes of some packed elements. */
    public static long size(long count, TypeMap type) {
        BufferChecks.checkCount(count);
        return Operand.product(count, type.size());
    }

    /** With {@code external32}, in the standard's portable form: big-endian, each primitive as wide as it is in Java. */
    public int pack(
            @Nullable Object buffer,
            int count,
            TypeMap type,
            byte @Nullable [] packed,
            int position,
            boolean external32) {
        buffers.check(buffer, count, type, Access.READ);
        int end = endOf(packed, position, size(count, type));
        Memory stream = BufferChecks.memoryOf(packed, Access.WRITE);
        buffers.pack(buffer, 0, count, type, stream, position);
        if (external32) {
            type.convertExternal32(stream.segment(), position, count);
        }
        return end;
    }

    public int unpack(
            byte @Nullable [] packed,
            int position,
            @Nullable Object buffer,
            int count,
            TypeMap type,
            boolean external32) {
        buffers.check(buffer, count, type, Access.WRITE);
        int end = endOf(packed, position, size(count, type));
        if (external32) {
            MemorySegment copy =
                    MemorySegment.ofArray(Arrays.copyOfRange(Objects.requireNonNull(packed), position, end));
            type.convertExternal32(copy, 0, count);
            buffers.unpack(buffer, 0, type, Memory.of(copy), 0, end - position);
        } else {
            buffers.unpack(buffer, 0, type, BufferChecks.memoryOf(packed, Access.READ), position, end - position);
        }
        return end;
    }

    /** Copies data of less than 2 GiB between two buffers, each with its own datatype. */
    public void copy(
            @Nullable Object from, int fromCount, TypeMap fromType, @Nullable Object to, int toCount, TypeMap toType) {
        byte[] packed = new byte[Math.toIntExact(size(fromCount, fromType))];
        pack(from, fromCount, fromType, packed, 0, false);
        unpack(packed, 0, to, toCount, toType, false);
    }

    private static int endOf(byte @Nullable [] packed, int position, long bytes) {
        if (packed == null) {
            throw new MpiError(ErrorClass.BUFFER, "the packed array is null");
        }
        if (position < 0 || position > packed.length) {
            throw new MpiError(ErrorClass.ARG, "position " + position + " is not in 0.." + packed.length);
        }
        if (bytes > packed.length - position) {
            throw new MpiError(
                    ErrorClass.TRUNCATE,
                    "the data takes " + bytes + " bytes, but the packed array has " + (packed.length - position)
                            + " after position " + position);
        }
        return position + (int) bytes;
    }
}
