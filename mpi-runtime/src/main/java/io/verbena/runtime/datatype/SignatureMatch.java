package io.verbena.runtime.datatype;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Compares the primitives in the streams of two datatypes. A pair or a complex number counts as its two halves. */
public final class SignatureMatch {
    private SignatureMatch() {}

    /** The first place at which two streams hold different primitives. */
    public record Difference(long position, Predefined first, Predefined second) {}

    /**
     * Returns null if the first {@code bytes} agree. {@code PACKED} agrees with everything, and {@code BYTE} with the
     * types that are measured in bytes: structs and pairs.
     */
    public static @Nullable Difference compare(TypeMap first, TypeMap second, long bytes) {
        Predefined uniform = first.uniform();
        if (first.signature.equals(second.signature)
                || (uniform != null && uniform == second.uniform())
                || isUntyped(first, second)
                || isUntyped(second, first)
                || first.size() == 0
                || second.size() == 0) {
            return null;
        }
        // Two periodic streams that agree for the sum of their periods agree for ever.
        long end = bytes - first.size() > second.size() ? first.size() + second.size() : bytes;
        Cursor one = new Cursor(first.signature);
        Cursor other = new Cursor(second.signature);
        for (long position = 0; position < end; ) {
            long step = Math.min(one.run(), other.run());
            if (one.primitive != other.primitive) {
                return new Difference(position, one.primitive, other.primitive);
            }
            one.left -= step;
            other.left -= step;
            position += Math.min(step, end - position);
        }
        return null;
    }

    private static boolean isUntyped(TypeMap type, TypeMap other) {
        return type.uniform() == Predefined.PACKED
                || (type.uniform() == Predefined.BYTE && other.base() == Predefined.BYTE);
    }

    /** Walks the runs of equal primitives in a signature that repeats without end. */
    private static final class Cursor {
        private final ArrayDeque<Level> levels = new ArrayDeque<>();
        private Predefined primitive = Predefined.BYTE;

        /** Bytes of the current run. */
        private long left;

        Cursor(Signature signature) {
            enter(signature, Long.MAX_VALUE / signature.size());
        }

        /** Moves on if the current run is used up, and returns the bytes that are left of it. */
        long run() {
            while (left == 0) {
                Level level = levels.getLast();
                if (level.next < level.signature.partCount()) {
                    int part = level.next++;
                    enter(level.signature.part(part), level.signature.repeatsOf(part));
                } else if (--level.repeats > 0) {
                    level.next = 0;
                } else {
                    levels.removeLast();
                }
            }
            return left;
        }

        private void enter(Signature signature, long repeats) {
            long bytes = repeats * signature.size();
            if (bytes == 0) {
                return;
            }
            Predefined uniform = signature.uniform();
            Predefined value = uniform == null ? null : uniform.pairValue();
            if (uniform == null) {
                levels.addLast(new Level(signature, repeats));
            } else if (value == null || value == Predefined.INT) {
                primitive = value == null ? uniform.base() : value;
                left = bytes;
            } else {
                Signature[] halves = {Signature.of(value, 1), Signature.of(Predefined.INT, 1)};
                levels.addLast(new Level(Signature.of(halves, new long[] {1, 1}), bytes / uniform.size()));
            }
        }
    }

    private static final class Level {
        private final Signature signature;
        private long repeats;
        private int next;

        Level(Signature signature, long repeats) {
            this.signature = signature;
            this.repeats = repeats;
        }
    }
}
