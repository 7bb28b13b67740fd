package io.verbena.runtime;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.BufferLostException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Packs the application's buffers into runs of bytes, and back. Each call returns the position after the data. */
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
    public long pack(
            @Nullable Object buffer,
            long count,
            TypeMap type,
            @Nullable Object packed,
            long position,
            boolean external32) {
        buffers.check(buffer, count, type, Access.READ);
        long bytes = size(count, type);
        Memory stream = streamOf(packed, position, bytes, Access.WRITE);
        buffers.pack(buffer, 0, count, type, stream, position);
        if (external32) {
            try {
                type.convertExternal32(stream.segment(), position, count);
            } catch (IllegalStateException e) {
                throw lost(e);
            }
        }
        return position + bytes;
    }

    public long unpack(
            @Nullable Object packed,
            long position,
            @Nullable Object buffer,
            long count,
            TypeMap type,
            boolean external32) {
        buffers.check(buffer, count, type, Access.WRITE);
        long bytes = size(count, type);
        Memory stream = streamOf(packed, position, bytes, Access.READ);
        if (external32) {
            MemorySegment copy = copyOf(stream, position, bytes);
            type.convertExternal32(copy, 0, count);
            buffers.unpack(buffer, 0, type, Memory.of(copy), 0, bytes);
        } else {
            buffers.unpack(buffer, 0, type, stream, position, bytes);
        }
        return position + bytes;
    }

    /** Copies data of less than 2 GiB between two buffers, each with its own datatype. */
    public void copy(
            @Nullable Object from, int fromCount, TypeMap fromType, @Nullable Object to, int toCount, TypeMap toType) {
        byte[] packed = new byte[Math.toIntExact(size(fromCount, fromType))];
        pack(from, fromCount, fromType, packed, 0, false);
        unpack(packed, 0, to, toCount, toType, false);
    }

    private Memory streamOf(@Nullable Object packed, long position, long bytes, Access access) {
        if (packed == null) {
            throw new MpiError(ErrorClass.BUFFER, "the packed array is null");
        }
        boolean ofBytes = packed instanceof byte[] || packed instanceof ByteBuffer || packed instanceof MemorySegment;
        Memory stream = ofBytes ? buffers.memoryOf(packed, access) : null;
        if (stream == null || stream.hasCopier()) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "packed data must be in a byte[], a ByteBuffer or a segment of the host's memory");
        }
        if (position < 0 || position > stream.size()) {
            throw new MpiError(ErrorClass.ARG, "position " + position + " is not in 0.." + stream.size());
        }
        if (bytes > stream.size() - position) {
            throw new MpiError(
                    ErrorClass.TRUNCATE,
                    "the data takes " + bytes + " bytes, but the packed array has " + (stream.size() - position)
                            + " after position " + position);
        }
        buffers.checkReach(stream, position, bytes, TypeMap.BYTE, access);
        return stream;
    }

    private static MemorySegment copyOf(Memory stream, long position, long bytes) {
        try {
            MemorySegment copy = bytes < Integer.MAX_VALUE / 2
                    ? MemorySegment.ofArray(new byte[(int) bytes])
                    : Arena.ofAuto().allocate(bytes);
            Copies.copy(stream, position, Memory.of(copy), 0, bytes);
            return copy;
        } catch (OutOfMemoryError e) {
            throw new MpiError(ErrorClass.NO_MEM, "there is no memory for a copy of " + bytes + " bytes", e);
        } catch (IllegalStateException e) {
            throw lost(e);
        }
    }

    private static MpiError lost(IllegalStateException cause) {
        return new MpiError(ErrorClass.BUFFER, BufferLostException.WHAT + " during the call", cause);
    }
}
