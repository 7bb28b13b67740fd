package io.verbena.runtime.coll;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.platform.memory.Primitives;
import io.verbena.platform.memory.Slices;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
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

    /** What the user passed. */
    private @Nullable Object given;

    /** What is read and written: the same, or all that it is the tail of, or the image of a device's memory. */
    private @Nullable Object buffer;

    /** Where the given buffer starts in that. */
    private long bias;
    /** {@link Memory#EMPTY} for a {@code boolean[]}. */
    private Memory memory = Memory.EMPTY;

    private long capacity;
    private boolean written;
    private boolean listed;
    private long listedBytes;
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
        add(0, product(blockCount, count), layout);
        blocks.even(blockCount, count * layout.size());
    }

    /** Describes blocks of unequal counts, one after another. See {@link #entry} for the counts. */
    public void consecutive(@Nullable Object buffer, Access access, int blockCount, Object counts, Layout layout) {
        take(buffer, access);
        long total = 0;
        blocks.clear();
        for (int i = 0; i < blockCount; i++) {
            long count = entry(counts, i);
            BufferChecks.checkCount(count);
            blocks.add(blocks.total(), product(count, layout.size()));
            total = sum(total, count);
        }
        add(0, total, layout);
    }

    /** Starts to describe blocks that may lie anywhere; {@link #addBlock} gives each. */
    public void listed(@Nullable Object buffer, Access access) {
        take(buffer, access);
        listed = true;
        listedBytes = 0;
    }

    /** Adds a block whose first element is {@code origin} bytes into the buffer. */
    public void addBlock(long origin, long count, Layout layout) {
        add(origin, count, layout);
        listedBytes = sum(listedBytes, count * layout.size());
    }

    /** One of the counts or displacements in an {@code int[]} or a {@code long[]}. */
    public static long entry(Object numbers, int index) {
        return numbers instanceof int[] ints ? ints[index] : ((long[]) numbers)[index];
    }

    private static long sum(long total, long more) {
        if (total + more < 0) {
            throw new MpiError(ErrorClass.COUNT, "the counts add up to more than any buffer holds");
        }
        return total + more;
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
        given = buffer;
        this.buffer = buffer;
        written = access != Access.READ;
        if (Primitives.areBooleans(buffer)) {
            capacity = BufferChecks.sizeOf(buffer, access);
        } else {
            memory = BufferChecks.memoryOf(buffer, access);
            capacity = memory.size();
        }
    }

    private void add(long origin, long count, Layout layout) {
        runtime.buffers().checkType(given, count, layout);
        if (bias == 0 && !BufferChecks.fits(capacity, origin, count, layout)) {
            reachBack(origin, count, layout);
        }
        pieces.add(capacity, origin + bias, count, layout);
    }

    /** Moves to the whole of a slice, if the elements lie in that. */
    private void reachBack(long origin, long count, Layout layout) {
        Object whole = Slices.wholeOf(given);
        long size = BufferChecks.sizeOf(whole, Access.READ);
        if (size > capacity && origin <= capacity && BufferChecks.fits(size, origin + size - capacity, count, layout)) {
            bias = size - capacity;
            buffer = whole;
            memory = Primitives.areBooleans(whole) ? memory : BufferChecks.memoryOf(whole, Access.READ);
            capacity = size;
            pieces.shift(bias);
        }
    }

    /** Checks the buffer of a reduction that does arithmetic on its elements. */
    void checkOrder(Layout type) {
        if (pieces.lowest() < pieces.highest()) {
            runtime.buffers().types().checkOrder(given, type);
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
        DeviceMemory device = runtime.buffers().device();
        if (device != null && DeviceImage.isNeeded(device, memory, pieces)) {
            image = new DeviceImage(device, memory, pieces, schedule);
            memory = image.memory();
            buffer = memory.segment();
        } else if (memory.isUnproven()) {
            checkReach();
        }
        staged = mustCopy
                || !pieces.areContiguous()
                || Primitives.areBooleans(buffer)
                || memory.hasCopier()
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

    private void checkReach() {
        if (pieces.lowest() < pieces.highest()) {
            BufferChecks.checkReach(
                    memory, pieces.lowest(), pieces.highest() - pieces.lowest(), written ? Access.WRITE : Access.READ);
        }
    }

    /** For an operand that stays open: checks that the buffer is still there, and copies it again if it has a copy. */
    void refresh() {
        if (given instanceof MemorySegment || given instanceof Buffer) {
            BufferChecks.memoryOf(given, Access.READ);
        }
        if (image != null) {
            image.read();
        } else if (memory.isUnproven()) {
            checkReach();
        }
        if (staged) {
            pieces.pack(runtime.buffers(), buffer, schedule.memory(place));
        }
    }

    /** Whether the steps work on a copy. */
    boolean isCopy() {
        return staged || image != null;
    }

    /** The memory at whose start the data or its copy lies, if that cannot vanish. */
    @Nullable
    Memory plainMemory() {
        if (bytes() == 0) {
            return Memory.EMPTY;
        }
        if (staged) {
            return schedule.memory(place);
        }
        return image != null || listed || bias != 0 || pieces.start() != 0
                ? null
                : MemoryCache.plain(given, bytes(), 0, written, false);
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
        given = null;
        buffer = null;
        bias = 0;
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
