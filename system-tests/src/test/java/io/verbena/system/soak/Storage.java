package io.verbena.system.soak;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;

/** The kinds of memory that a program sends from, each of which a transport treats in its own way. */
enum Storage {
    /** The collector moves it. */
    ARRAY,
    /** The collector frees it, perhaps while a registration of it is cached. */
    DIRECT,
    /** It is freed as soon as the step is over, and its addresses come back as other memory. */
    ARENA,
    /** It lasts, so that its registrations are used again. */
    KEPT;

    /** An object to give to MPI, and a view of its bytes. */
    record Buffer(Object object, MemorySegment bytes) {}

    static Storage draw(SplittableRandom random) {
        return List.of(values()).get(random.nextInt(values().length));
    }

    Buffer allocate(int size, Arena step, SegmentAllocator kept) {
        return switch (this) {
            case ARRAY -> {
                byte[] array = new byte[size];
                yield new Buffer(array, MemorySegment.ofArray(array));
            }
            case DIRECT -> {
                ByteBuffer direct = ByteBuffer.allocateDirect(size);
                yield new Buffer(direct, MemorySegment.ofBuffer(direct));
            }
            case ARENA -> segment(step.allocate(size));
            case KEPT -> segment(kept.allocate(size));
        };
    }

    private static Buffer segment(MemorySegment bytes) {
        return new Buffer(bytes, bytes);
    }
}
