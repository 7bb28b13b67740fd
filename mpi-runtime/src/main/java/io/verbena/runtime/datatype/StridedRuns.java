package io.verbena.runtime.datatype;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Where a piece of a packed stream lies, in a form that can be sent to a process that lacks the datatype: a list of
 * runs, each of them equal runs at a constant stride. Mutable, and meant to be reused.
 */
public final class StridedRuns implements RunVisitor {
    private static final int OFFSET = 0;
    private static final int LENGTH = 1;
    private static final int STRIDE = 2;
    private static final int COUNT = 3;
    private static final int FIELDS = 4;

    private long[] fields = new long[4 * FIELDS];
    private int end;

    /** Becomes the list for {@code length} bytes of a type's stream, from {@code position} on. */
    public StridedRuns set(TypeMap type, long origin, long position, long length) {
        end = 0;
        type.forEachRun(origin, position, length, this);
        return this;
    }

    @Override
    public void run(long offset, long length) {
        int last = end - FIELDS;
        if (end == 0) {
            add(offset, length, 0, 1);
        } else if (fields[last + COUNT] == 1 && offset == fields[last + OFFSET] + fields[last + LENGTH]) {
            fields[last + LENGTH] += length;
        } else if (length == fields[last + LENGTH] && fields[last + COUNT] == 1) {
            fields[last + STRIDE] = offset - fields[last + OFFSET];
            fields[last + COUNT] = 2;
        } else if (length == fields[last + LENGTH]
                && offset == fields[last + OFFSET] + fields[last + COUNT] * fields[last + STRIDE]) {
            fields[last + COUNT]++;
        } else {
            add(offset, length, 0, 1);
        }
    }

    @Override
    public void runs(long offset, long length, long stride, long count) {
        if (count == 1) {
            run(offset, length);
        } else {
            add(offset, length, stride, count);
        }
    }

    private void add(long offset, long length, long stride, long count) {
        if (end == fields.length) {
            fields = Arrays.copyOf(fields, 2 * end);
        }
        fields[end + OFFSET] = offset;
        fields[end + LENGTH] = length;
        fields[end + STRIDE] = stride;
        fields[end + COUNT] = count;
        end += FIELDS;
    }

    public boolean isOneRun() {
        return end == FIELDS && fields[COUNT] == 1;
    }

    public long runCount() {
        long runs = 0;
        for (int i = 0; i < end; i += FIELDS) {
            runs += fields[i + COUNT];
        }
        return runs;
    }

    /** The bytes of the stream that the list covers. */
    public long bytes() {
        long bytes = 0;
        for (int i = 0; i < end; i += FIELDS) {
            bytes += fields[i + COUNT] * fields[i + LENGTH];
        }
        return bytes;
    }

    /** The offset of the lowest byte; {@code Long.MAX_VALUE} if there is none. */
    public long lowest() {
        long lowest = Long.MAX_VALUE;
        for (int i = 0; i < end; i += FIELDS) {
            lowest = Math.min(lowest, fields[i + OFFSET] + Math.min(0, reach(i)));
        }
        return lowest;
    }

    /** The offset just past the highest byte; {@code Long.MIN_VALUE} if there is none. */
    public long highest() {
        long highest = Long.MIN_VALUE;
        for (int i = 0; i < end; i += FIELDS) {
            highest = Math.max(highest, fields[i + OFFSET] + Math.max(0, reach(i)) + fields[i + LENGTH]);
        }
        return highest;
    }

    private long reach(int stripe) {
        return (fields[stripe + COUNT] - 1) * fields[stripe + STRIDE];
    }

    public void forEachRun(RunVisitor visitor) {
        for (int i = 0; i < end; i += FIELDS) {
            visitor.runs(fields[i + OFFSET], fields[i + LENGTH], fields[i + STRIDE], fields[i + COUNT]);
        }
    }

    /** Copies the runs, whose offsets count from {@code origin} in the buffer, to a stream. */
    public void pack(Memory buffer, long origin, Memory stream, long at) {
        if (isOneRun()) {
            Copies.copy(buffer, origin + fields[OFFSET], stream, at, fields[LENGTH]);
        } else {
            move(Mover.PACK, buffer, origin, stream, at);
        }
    }

    /** The reverse of {@link #pack}. */
    public void unpack(Memory buffer, long origin, Memory stream, long at) {
        if (isOneRun()) {
            Copies.copy(stream, at, buffer, origin + fields[OFFSET], fields[LENGTH]);
        } else {
            move(Mover.UNPACK, buffer, origin, stream, at);
        }
    }

    private void move(Mover mover, Memory buffer, long origin, Memory stream, long at) {
        long next = at;
        for (int i = 0; i < end; i += FIELDS) {
            mover.moveBlocks(
                    buffer,
                    origin + fields[i + OFFSET],
                    fields[i + STRIDE],
                    stream,
                    next,
                    fields[i + LENGTH],
                    fields[i + COUNT]);
            next += fields[i + LENGTH] * fields[i + COUNT];
        }
    }

    /** The bytes that {@link #encode} writes. */
    public long encodedSize() {
        return (long) end * Long.BYTES;
    }

    public void encode(MemorySegment to, long at) {
        MemorySegment.copy(fields, 0, to, JAVA_LONG_UNALIGNED, at, end);
    }

    /** Becomes the list that another process encoded. */
    public StridedRuns decode(MemorySegment from, long at, long encodedSize) {
        end = Math.toIntExact(encodedSize / Long.BYTES);
        if (end > fields.length) {
            fields = new long[end];
        }
        MemorySegment.copy(from, JAVA_LONG_UNALIGNED, at, fields, 0, end);
        return this;
    }
}
