package io.verbena.runtime.partitioned;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/**
 * A user's buffer as one run of bytes, any range of which can be a message: the other end's partitions may begin inside an
 * element. A buffer that is no such run has a packed copy, which is filled or emptied a partition at a time.
 */
final class PartitionedBuffer {
    final int partitions;
    final long partitionBytes;

    private final UserBuffers buffers;
    private final @Nullable Object buffer;
    private final long count;
    private final Layout type;
    private final Access access;
    private final Payload payload = new Payload();

    private final Memory memory;
    private final long start;
    private final ScratchPool.@Nullable Block copy;

    /** Checks the arguments. The count is that of one partition. */
    PartitionedBuffer(
            Instance instance, @Nullable Object buffer, int partitions, long count, Layout type, Access access) {
        int most = instance.pml().maxTag();
        if (partitions < 1 || partitions > most) {
            throw new MpiError(ErrorClass.ARG, "the number of partitions is " + partitions + ", and not in 1.." + most);
        }
        BufferChecks.checkCount(count);
        this.buffers = instance.buffers();
        this.buffer = buffer;
        this.partitions = partitions;
        this.count = count;
        this.type = type;
        this.access = access;
        long all = Operand.product(partitions, count);
        buffers.check(buffer, all, type, access);
        partitionBytes = count * type.size();
        Memory own = Primitives.areBooleans(buffer) ? null : buffers.memoryOf(buffer, access);
        if (own != null
                && type.isContiguous(all)
                && BufferChecks.fits(own.size(), 0, all, type)
                && !own.hasCopier()
                && own.lifetime() != Lifetime.CONFINED) {
            copy = null;
            memory = own;
            start = type.trueLowerBound();
        } else {
            copy = borrow(instance, all * type.size());
            memory = copy.memory();
            start = 0;
        }
    }

    private static ScratchPool.Block borrow(Instance instance, long bytes) {
        try {
            return instance.context().scratch().take(bytes);
        } catch (OutOfMemoryError e) {
            throw new MpiError(ErrorClass.NO_MEM, "there is no memory for a copy of " + bytes + " bytes", e);
        }
    }

    long bytes() {
        return partitions * partitionBytes;
    }

    boolean isCopied() {
        return copy != null;
    }

    /** Checks that the buffer is still there, and that this thread may use it. */
    void check() {
        buffers.check(buffer, partitions * count, type, access);
    }

    void checkPartition(int partition) {
        if (partition < 0 || partition >= partitions) {
            throw new MpiError(ErrorClass.ARG, "partition " + partition + " is not in 0.." + (partitions - 1));
        }
    }

    /** Describes a range of the run until the next call. */
    Payload range(long offset, long length) {
        return length == 0 ? payload.clear() : payload.setBytes(memory, start + offset, length);
    }

    /** Brings a partition from the user's buffer to the run. */
    void fill(int partition) {
        if (copy != null && partitionBytes > 0) {
            buffers.pack(buffer, originOf(partition), count, type, memory, partition * partitionBytes);
        }
    }

    /** Brings a partition from the run to the user's buffer. */
    void deliver(int partition) {
        if (copy != null && partitionBytes > 0) {
            buffers.unpack(buffer, originOf(partition), type, memory, partition * partitionBytes, partitionBytes);
        }
    }

    private long originOf(int partition) {
        return partition * count * type.extent();
    }

    /** The user's memory, if only one thread may use it. */
    @Nullable
    Memory confined() {
        Memory own = Primitives.areBooleans(buffer) ? Memory.EMPTY : BufferChecks.memoryOf(buffer, access);
        return own.lifetime() == Lifetime.CONFINED ? own : null;
    }

    void close() {
        if (copy != null) {
            copy.release();
        }
    }
}
