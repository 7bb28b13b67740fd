package io.verbena.runtime.datatype;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves short runs of bytes between a buffer and a packed stream, in one direction.
 *
 * <p>A segment has one of nine classes. C2 turns {@code get} and {@code set} into plain loads and stores only where it
 * has seen a single class; code that has seen several runs some fifty times slower. So each pair of classes gets its
 * own copy of {@link MoverLoops}, and with it its own profile.
 */
abstract class Mover implements ShortCopy {
    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final Class<?> DOUBLES = MemorySegment.ofArray(new double[0]).getClass();
    private static final Class<?> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
    private static final Class<?> INTS = MemorySegment.ofArray(new int[0]).getClass();
    private static final Class<?> LONGS = MemorySegment.ofArray(new long[0]).getClass();
    private static final Class<?> FLOATS = MemorySegment.ofArray(new float[0]).getClass();
    private static final Class<?> SHORTS = MemorySegment.ofArray(new short[0]).getClass();
    private static final Class<?> CHARS = MemorySegment.ofArray(new char[0]).getClass();

    /** Those above, and mapped files. */
    private static final int KIND_COUNT = 9;

    /** Filled on demand. A mover has only a final field, so a race merely makes one twice. */
    private static final @Nullable Mover[] MOVERS = new Mover[2 * KIND_COUNT * KIND_COUNT];

    private final boolean packing;

    Mover(boolean packing) {
        this.packing = packing;
    }

    static Mover packing(MemorySegment buffer, MemorySegment stream) {
        return of(true, buffer, stream);
    }

    static Mover unpacking(MemorySegment buffer, MemorySegment stream) {
        return of(false, buffer, stream);
    }

    private static Mover of(boolean packing, MemorySegment buffer, MemorySegment stream) {
        int index = 2 * (kindOf(buffer) * KIND_COUNT + kindOf(stream)) + (packing ? 1 : 0);
        Mover mover = MOVERS[index];
        if (mover == null) {
            mover = inNewClass(packing);
            MOVERS[index] = mover;
        }
        return mover;
    }

    /** Comparisons with constants, which cost less than a search of a table. */
    private static int kindOf(MemorySegment segment) {
        Class<?> type = segment.getClass();
        if (type == NATIVE) {
            return 0;
        }
        if (type == DOUBLES || type == BYTES) {
            return type == DOUBLES ? 1 : 2;
        }
        if (type == INTS || type == LONGS) {
            return type == INTS ? 3 : 4;
        }
        if (type == FLOATS || type == SHORTS) {
            return type == FLOATS ? 5 : 6;
        }
        return type == CHARS ? 7 : 8;
    }

    private static Mover inNewClass(boolean packing) {
        try (InputStream code = Mover.class.getResourceAsStream(MoverLoops.class.getSimpleName() + ".class")) {
            return (Mover) MethodHandles.lookup()
                    .defineHiddenClass(Objects.requireNonNull(code).readAllBytes(), true)
                    .lookupClass()
                    .getDeclaredConstructor(boolean.class)
                    .newInstance(packing);
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("the runtime's jar cannot be read", e);
        }
    }

    final void move(MemorySegment buffer, long place, MemorySegment stream, long at, long length) {
        if (packing) {
            copy(buffer, place, stream, at, length);
        } else {
            copy(stream, at, buffer, place, length);
        }
    }

    /** Moves {@code count} blocks that lie {@code stride} bytes apart in the buffer. */
    final void moveBlocks(
            MemorySegment buffer, long place, long stride, MemorySegment stream, long at, long block, long count) {
        for (long done = 0; done < count; done += Integer.MAX_VALUE) {
            int blocks = (int) Math.min(count - done, Integer.MAX_VALUE);
            if (packing) {
                gather(buffer, place + done * stride, stream, at + done * block, stride, block, blocks);
            } else {
                scatter(stream, at + done * block, buffer, place + done * stride, stride, block, blocks);
            }
        }
    }

    abstract void gather(
            MemorySegment from, long source, MemorySegment to, long target, long stride, long block, int count);

    abstract void scatter(
            MemorySegment from, long source, MemorySegment to, long target, long stride, long block, int count);
}
