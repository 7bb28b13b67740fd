package io.verbena.runtime.datatype;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;

/**
 * The constructors of derived datatypes, with strides and displacements in bytes. Each throws {@link MpiError} for a
 * bad argument, and {@link ArithmeticException} if the type's measures do not fit in a {@code long}.
 */
public final class TypeMaps {
    private TypeMaps() {}

    /** A predefined type as external32 lays it out. Neither it nor a type that is built from it gets any padding. */
    public static TypeMap unaligned(TypeMap predefined) {
        long size = predefined.size();
        return new TypeMap(
                new Run(0, size), predefined.signature, new Bounds(0, size, false, 0, size, 1), predefined.base());
    }

    public static TypeMap contiguous(long count, TypeMap old) {
        return vector(count, 1, old.extent(), old);
    }

    /** {@code count} blocks of {@code blockLength} elements, {@code stride} bytes apart. */
    public static TypeMap vector(long count, long blockLength, long stride, TypeMap old) {
        if (count < 0) {
            throw new MpiError(ErrorClass.COUNT, "the count is " + count + ", but may not be negative");
        }
        checkBlockLength(blockLength);
        Bounds bounds = old.bounds.repeated(0, blockLength, old.extent()).repeated(0, count, stride);
        TypeShape shape = old.shape.repeated(blockLength, old.extent()).repeated(count, stride);
        return new TypeMap(shape, old.signature.times(blockLength).times(count), bounds.padded(), old.base());
    }

    /** Blocks of one type, each with its own length and displacement. */
    public static TypeMap indexed(long[] blockLengths, long[] displacements, TypeMap old) {
        TypeMap[] types = new TypeMap[blockLengths.length];
        Arrays.fill(types, old);
        long total = 0;
        for (long length : blockLengths) {
            total = Math.addExact(total, checkBlockLength(length));
        }
        return blocks(blockLengths, displacements, types, old.signature.times(total), old.base());
    }

    /** Equal blocks of one type, each with its own displacement. */
    public static TypeMap indexed(long blockLength, long[] displacements, TypeMap old) {
        long[] blockLengths = new long[displacements.length];
        Arrays.fill(blockLengths, checkBlockLength(blockLength));
        return indexed(blockLengths, displacements, old);
    }

    /** Blocks that each have their own type, length and displacement. */
    public static TypeMap struct(long[] blockLengths, long[] displacements, TypeMap[] types) {
        Signature[] signatures = new Signature[types.length];
        for (int i = 0; i < types.length; i++) {
            checkBlockLength(blockLengths[i]);
            signatures[i] = types[i].signature;
        }
        return blocks(
                blockLengths, displacements, types, Signature.of(signatures, blockLengths.clone()), Predefined.BYTE);
    }

    public static TypeMap resized(TypeMap old, long lowerBound, long extent) {
        return new TypeMap(old.shape, old.signature, old.bounds.resized(lowerBound, extent), old.base());
    }

    /** One element of each of some types with the same base, which unlike a struct keeps that base. */
    static TypeMap joined(long[] displacements, TypeMap... types) {
        long[] ones = new long[types.length];
        Arrays.fill(ones, 1);
        TypeMap struct = struct(ones, displacements, types);
        return new TypeMap(struct.shape, struct.signature, struct.bounds, types[0].base());
    }

    private static TypeMap blocks(
            long[] lengths, long[] displacements, TypeMap[] types, Signature signature, Predefined base) {
        TypeShape[] shapes = new TypeShape[types.length];
        Bounds bounds = Bounds.NONE;
        for (int i = 0; i < types.length; i++) {
            bounds = bounds.union(types[i].bounds.repeated(displacements[i], lengths[i], types[i].extent()));
            shapes[i] = types[i].shape.repeated(lengths[i], types[i].extent());
        }
        return new TypeMap(Sequence.of(displacements, shapes), signature, bounds.padded(), base);
    }

    private static long checkBlockLength(long length) {
        if (length < 0) {
            throw new MpiError(ErrorClass.ARG, "a block length is " + length + ", but may not be negative");
        }
        return length;
    }
}
