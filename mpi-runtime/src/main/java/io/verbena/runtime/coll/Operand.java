package io.verbena.runtime.coll;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.jit.Cold;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Lifetime;
import io.verbena.spi.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The send or receive buffer of a call. Describing it checks it. Algorithms then see only packed bytes: the user's own
 * where each block is one run, else a copy that is made at the start and written back at the end.
 */
public final class Operand {
    private final CollRuntime runtime;
    private final Schedule schedule;
    private final Blocks blocks = new Blocks();
    private final Pieces pieces = new Pieces();

    private @Nullable Object buffer;
    /** {@link Memory#EMPTY} for a {@code boolean[]}. */
    private Memory memory = Memory.EMPTY;

    private long capacity;
    private boolean written;
    private boolean listed;
    private boolean staged;
    private @Nullable DeviceImage image;
    private long place;

    Operand(CollRuntime runtime, Schedule schedule) {
        this.runtime = runtime;
        this.schedule = schedule;
    }

    /** Describes {@code blockCount} blocks of {@code count} elements, one after another. */
    @Cold
    public void even(@Nullable Object buffer, Access access, int blockCount, long count, Layout layout) {
        BufferChecks.checkCount(count);
        take(buffer, access);
        pieces.add(capacity, 0, product(blockCount, count), layout);
        blocks.even(blockCount, count * layout.size());
    }

    /** Describes blocks of unequal counts, one after another. */
    public void consecutive(@Nullable Object buffer, Access access, int blockCount, int[] counts, Layout layout) {
        take(buffer, access);
        long total = 0;
        blocks.clear();
        for (int i = 0; i < blockCount; i++) {
            BufferChecks.checkCount(counts[i]);
            blocks.add(blocks.total(), counts[i] * layout.size());
            total += counts[i];
        }
        pieces.add(capacity, 0, total, layout);
    }

    /** Starts to describe blocks that may lie anywhere; {@link #addBlock} gives each. */
    public void listed(@Nullable Object buffer, Access access) {
        take(buffer, access);
        listed = true;
    }

    /** Adds a block whose first element is {@code origin} bytes into the buffer. */
    public void addBlock(long origin, long count, Layout layout) {
        pieces.add(capacity, origin, count, layout);
    }

    /** A number of bytes or elements, if it is not absurd. */
    public static long product(long count, long each) {
        try {
            return Math.multiplyExact(count, each);
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.COUNT, count + " times " + each + " is larger than any buffer", e);
        }
    }

    /** Where the first block, or the origin of the blocks' offsets, is. */
    public long place() {
        return place;
    }

    public Blocks blocks() {
        return blocks;
    }

    /** Where a block is. */
    public long at(int block) {
        return place + blocks.offset(block);
    }

    public long size(int block) {
        return blocks.size(block);
    }

    /** The bytes of all blocks. */
    public long bytes() {
        return blocks.total();
    }

    private void take(@Nullable Object buffer, Access access) {
        this.buffer = buffer;
        written = access != Access.READ;
        if (buffer instanceof boolean[] flags) {
            capacity = flags.length;
        } else {
            memory = BufferChecks.memoryOf(buffer, access);
            capacity = memory.size();
        }
    }

    /** Becomes equal blocks at a place, which need no copy. */
    void plain(long place, int blockCount, long blockBytes) {
        this.place = blockCount == 0 ? 0 : place;
        blocks.even(blockCount, blockBytes);
    }

    /** Becomes one block of another operand, which is open. */
    void alias(Operand other, int block) {
        place = other.at(block);
        blocks.even(1, other.size(block));
    }

    /** Whether the two may share bytes. */
    boolean overlaps(Operand other) {
        if (buffer == null || other.buffer == null) {
            return false;
        }
        if (isSame(buffer, other.buffer)) {
            return true;
        }
        long distance = other.memory.start() - memory.start();
        return distance < capacity
                && -distance < other.capacity
                && memory.isBeside(other.memory)
                && pieces.overlap(other.pieces, distance);
    }

    @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
    private static boolean isSame(Object one, Object other) {
        return one == other;
    }

    /** Gives the blocks their places. */
    void open(boolean blocking, boolean mustCopy) {
        DeviceMemory device = runtime.deviceMemory();
        if (device != null && DeviceImage.isNeeded(device, memory, pieces)) {
            image = new DeviceImage(device, memory, pieces, schedule);
            memory = image.memory();
            buffer = memory.segment();
        }
        staged = mustCopy
                || !pieces.areContiguous()
                || buffer instanceof boolean[]
                || (written && image != null && pieces.haveGaps())
                || (!blocking && memory.lifetime() == Lifetime.CONFINED);
        if (listed) {
            pieces.list(blocks, staged);
        }
        if (staged) {
            // A receive buffer is read too, so that what no message reaches is written back as it was.
            place = schedule.scratch(bytes());
            pieces.pack(runtime.buffers(), buffer, schedule.memory(place));
        } else if (bytes() > 0) {
            place = schedule.place(memory) + (listed ? 0 : pieces.start());
        }
    }

    /** Brings the results to the user's buffer, if they are not there. */
    void finish() {
        if (written && staged) {
            if (image != null) {
                // The gaps go back too, and another call may have filled them since this one began.
                image.read();
            }
            pieces.unpack(runtime.buffers(), buffer, schedule.memory(place));
        }
        if (written && image != null) {
            image.writeBack();
        }
    }

    /** The memory that {@link #finish} writes to, if only one thread may. */
    @Nullable
    Memory confinedTarget() {
        return written && staged && memory.lifetime() == Lifetime.CONFINED ? memory : null;
    }

    void clear() {
        buffer = null;
        memory = Memory.EMPTY;
        image = null;
        written = false;
        listed = false;
        staged = false;
        place = 0;
        pieces.clear();
        blocks.even(0, 0);
    }
}
