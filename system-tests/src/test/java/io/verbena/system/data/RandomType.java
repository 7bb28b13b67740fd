package io.verbena.system.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/**
 * A datatype of ints from the public constructors, beside a naive model: the index of each int, and the extent in ints.
 * No int occurs twice, so it may be received into.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RandomType(Datatype type, int[] indices, int extent) {
    /** With {@code ascending}, a type that a file view accepts. */
    static RandomType of(Random random, boolean ascending) throws MPIException {
        RandomType made = new RandomType(MPI.INT, new int[] {0}, 1);
        for (int level = random.nextInt(3); level >= 0; level--) {
            made = made.wrapped(random, ascending);
        }
        made.type.commit();
        return made;
    }

    private RandomType wrapped(Random random, boolean ascending) throws MPIException {
        int count = 1 + random.nextInt(4);
        int length = 1 + random.nextInt(3);
        int kind = random.nextInt(10);
        int stride = kind == 0 ? length : length + random.nextInt(3);
        int[] lengths = new int[count];
        List<Integer> places = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            lengths[i] = kind >= 7 && i > 0 ? random.nextInt(length + 1) : length;
            places.add(i * stride + (kind >= 5 ? random.nextInt(stride - length + 1) : 0));
        }
        if (kind >= 5 && !ascending) {
            Collections.shuffle(places, random);
        }
        int[] starts = places.stream().mapToInt(Integer::intValue).toArray();
        int[] bytes = Arrays.stream(starts)
                .map(start -> start * extent * Integer.BYTES)
                .toArray();
        Datatype made = switch (kind) {
            case 0 -> Datatype.createContiguous(count * length, type);
            case 1 -> Datatype.createVector(count, length, stride, type);
            case 2 -> Datatype.createHVector(count, length, stride * extent * Integer.BYTES, type);
            case 3 ->
                Datatype.createSubarray(
                        new int[] {count, stride}, new int[] {count, length}, new int[2], MPI.ORDER_C, type);
            case 4 ->
                Datatype.createSubarray(
                        new int[] {stride, count}, new int[] {length, count}, new int[2], MPI.ORDER_FORTRAN, type);
            case 5 -> Datatype.createIndexedBlock(length, starts, type);
            case 6 -> Datatype.createHIndexedBlock(length, bytes, type);
            case 7 -> Datatype.createIndexed(lengths, starts, type);
            case 8 -> Datatype.createHIndexed(lengths, bytes, type);
            default ->
                Datatype.createStruct(
                        lengths, bytes, Collections.nCopies(count, type).toArray(new Datatype[0]));
        };
        int[] all = IntStream.range(0, count)
                .flatMap(i -> Arrays.stream(indices(lengths[i])).map(index -> index + starts[i] * extent))
                .toArray();
        int whole = count * stride * extent + random.nextInt(2);
        return new RandomType(Datatype.createResized(made, 0, whole * Integer.BYTES), all, whole);
    }

    /** Where each int of {@code count} elements lies. */
    int[] indices(int count) {
        int[] all = new int[count * indices.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = i / indices.length * extent + indices[i % indices.length];
        }
        return all;
    }

    /** A count that makes a few ints, or in every eighth case more than any transport sends at once. */
    int count(int seed) {
        return seed % 8 == 0 ? 1 + 40_000 / indices.length : 1 + seed % 3;
    }

    int[] packed(int[] buffer, int count) {
        return Arrays.stream(indices(count)).map(index -> buffer[index]).toArray();
    }

    /** A copy of a buffer, after packed ints have been stored in it from {@code origin} on. */
    int[] unpacked(int[] packed, int[] buffer, int origin) {
        int[] result = buffer.clone();
        int[] places = indices(packed.length / indices.length);
        for (int i = 0; i < packed.length; i++) {
            result[origin + places[i]] = packed[i];
        }
        return result;
    }

    /** One int, with the same base as this type, which a window insists on. */
    Datatype element() throws MPIException {
        return type.getSize() == indices.length
                ? MPI.INT
                : World.committed(Datatype.createStruct(new int[] {1}, new int[1], new Datatype[] {MPI.INT}));
    }
}
