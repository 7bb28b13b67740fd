package mpi;

import io.verbena.runtime.Packing;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.ObjectArray;
import java.lang.reflect.Array;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import org.jspecify.annotations.Nullable;

/** Pack and Unpack. Each call is one section of a {@link Buffer}, and goes through an array without gaps. */
final class PackedSections {
    private PackedSections() {}

    static int size(int count, Datatype type) {
        long bytes = Packing.size(count, type.map) / type.base.width * type.getByteSize();
        return Math.toIntExact(
                Buffer.SECTION_OVERHEAD + Math.ceilDiv(bytes, Buffer.ALIGNMENT_UNIT) * Buffer.ALIGNMENT_UNIT);
    }

    static int pack(
            Packing packing, @Nullable Object array, int offset, int count, Datatype type, Buffer to, int position) {
        Object flat;
        if (type.base == BaseType.OBJECT) {
            flat = new ObjectArray(array, offset, count, type.map).gather();
        } else {
            flat = flatArray(count, type);
            packing.copy(Calls.at(array, offset), count, type.map, flat, Array.getLength(flat), elementOf(type));
        }
        int length = Array.getLength(flat);
        try {
            to.setSize(position);
            to.putSectionHeader(type.base.section);
            switch (flat) {
                case byte[] a -> to.write(a, 0, length);
                case char[] a -> to.write(a, 0, length);
                case short[] a -> to.write(a, 0, length);
                case boolean[] a -> to.write(a, 0, length);
                case int[] a -> to.write(a, 0, length);
                case long[] a -> to.write(a, 0, length);
                case float[] a -> to.write(a, 0, length);
                case double[] a -> to.write(a, 0, length);
                default -> to.write((Object[]) flat, 0, length);
            }
        } catch (BufferException e) {
            throw failure(e);
        }
        return to.getSize();
    }

    static int unpack(
            Packing packing, Buffer from, int position, @Nullable Object array, int offset, int count, Datatype type) {
        ObjectArray objects = new ObjectArray(array, offset, count, type.map);
        Object flat = type.base == BaseType.OBJECT ? objects.gather() : flatArray(count, type);
        int length = Array.getLength(flat);
        try {
            from.setSize(position);
            from.getSectionHeader();
            if (from.getSectionSize() != length) {
                throw new BufferException("Pack has put " + from.getSectionSize() + " elements at position " + position
                        + ", and Unpack asks for " + length);
            }
            switch (flat) {
                case byte[] a -> from.read(a, 0, length);
                case char[] a -> from.read(a, 0, length);
                case short[] a -> from.read(a, 0, length);
                case boolean[] a -> from.read(a, 0, length);
                case int[] a -> from.read(a, 0, length);
                case long[] a -> from.read(a, 0, length);
                case float[] a -> from.read(a, 0, length);
                case double[] a -> from.read(a, 0, length);
                default -> from.read((Object[]) flat, 0, length);
            }
        } catch (BufferException e) {
            throw failure(e);
        }
        if (flat instanceof Object[] read) {
            objects.scatter(read);
        } else {
            packing.copy(flat, length, elementOf(type), Calls.at(array, offset), count, type.map);
        }
        return from.getSize();
    }

    private static Object flatArray(int count, Datatype type) {
        long length = Packing.size(count, type.map) / elementOf(type).size();
        if (length * type.base.width > Integer.MAX_VALUE) {
            throw new MpiError(ErrorClass.COUNT, "a packed buffer holds less than 2 GiB");
        }
        return Array.newInstance(type.base.element, (int) length);
    }

    private static TypeMap elementOf(Datatype type) {
        if (type.base.primitive == null) {
            throw new MpiError(ErrorClass.TYPE, "MPI." + type.base + " cannot be packed");
        }
        return TypeMap.of(type.base.primitive);
    }

    private static MpiError failure(BufferException e) {
        return new MpiError(ErrorClass.BUFFER, String.valueOf(e.getMessage()), e.getCause());
    }
}
