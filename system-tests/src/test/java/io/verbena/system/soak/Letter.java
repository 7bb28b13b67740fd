package io.verbena.system.soak;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/**
 * One message of a plan that every rank draws alike.
 *
 * @param key what its bytes follow from
 * @param late whether its receive is posted after the sends, so that it may arrive unexpected
 */
record Letter(int source, int target, int size, long key, End sent, End received, boolean synchronous, boolean late) {
    private static final byte UNTOUCHED = 0x5A;
    private static final int GUARD = 16;
    private static final int GAP = 3;

    /** How one side holds the message: in blocks with gaps between them, or in one run if {@code block} is 0. */
    record End(Storage storage, int block) {
        static End draw(SplittableRandom random, int block) {
            return new End(Storage.draw(random), random.nextInt(4) == 0 ? block : 0);
        }
    }

    static Letter draw(SplittableRandom random, int ranks, int largest) {
        int block = 1 + random.nextInt(500);
        int size = drawSize(random, largest);
        boolean blocks = size >= block && random.nextBoolean();
        return new Letter(
                random.nextInt(ranks),
                random.nextInt(ranks),
                blocks ? size - size % block : size,
                random.nextLong(),
                End.draw(random, blocks ? block : 0),
                End.draw(random, blocks ? block : 0),
                random.nextInt(5) == 0,
                random.nextBoolean());
    }

    /** Draws sizes of every order of magnitude equally often. */
    static int drawSize(SplittableRandom random, int largest) {
        return (int) Math.pow(largest + 1.0, random.nextDouble()) - random.nextInt(2);
    }

    /** A new type, of which one element is the whole message at this end. */
    Datatype type(End end) throws MPIException {
        Datatype type = end.block == 0
                ? Datatype.createContiguous(size, MPI.BYTE)
                : Datatype.createVector(size / end.block, end.block, end.block + GAP, MPI.BYTE);
        type.commit();
        return type;
    }

    /** The buffer at this end before anything has been written to it. */
    MemorySegment blank(End end) {
        return MemorySegment.ofArray(new byte[size + (end.block == 0 ? 0 : size / end.block * GAP) + GUARD])
                .fill(UNTOUCHED);
    }

    /** The buffer at this end with the message in it, gaps and guard included. */
    MemorySegment image(End end) {
        MemorySegment contents = Pattern.of(key, size);
        MemorySegment image = blank(end);
        int block = end.block == 0 ? size : end.block;
        for (long from = 0, to = 0; from < size; from += block, to += block + GAP) {
            MemorySegment.copy(contents, from, image, to, block);
        }
        return image;
    }
}
