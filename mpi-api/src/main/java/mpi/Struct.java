package mpi;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a C-like struct that lies in a {@code ByteBuffer} or {@code byte[]}. A subclass adds its fields, and gives
 * them typed accessors in a subclass of {@link Data}:
 *
 * <pre>{@code
 * class Particle extends Struct {
 *     private final int mass = addDouble(), id = addInt();
 *
 *     protected Data newData() { return new Data(); }
 *
 *     class Data extends Struct.Data {
 *         double mass() { return getDouble(mass); }
 *         void setMass(double m) { putDouble(mass, m); }
 *     }
 * }
 * }</pre>
 *
 * <p>A field is named by its offset in bytes. Fields follow each other without alignment; only the extent is padded.
 * The first use of the type commits it, and adding a field after that throws {@link AssertionError}.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The signatures are Open MPI's.
public abstract class Struct {
    private static final ByteBuffer NO_BUFFER = ByteBuffer.wrap(new byte[0]);

    private final List<Field> fields = new ArrayList<>();
    /** The end of the last field until the type is committed, and then its extent. */
    private int extent;

    private volatile @Nullable Datatype datatype;

    private record Field(Datatype type, int offset, int length) {}

    /** Starts a struct with no fields. */
    public Struct() {}

    /** Returns a new instance of the subclass's {@link Data}. */
    protected abstract Data newData();

    /** Returns the committed datatype of this struct. */
    public final Datatype getType() throws MPIException {
        Datatype type = datatype;
        return type == null ? commit() : type;
    }

    /** Returns the bytes from one struct to the next in an array of them. */
    public final int getExtent() throws MPIException {
        getType();
        return extent;
    }

    /** Views the first struct of a buffer, in the buffer's byte order. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** Views struct {@code index} of a buffer, in the buffer's byte order. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return viewAt(buffer, Math.multiplyExact(index, getExtent()));
    }

    /** Views the first struct of an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** Views struct {@code index} of an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
    }

    /**
     * Leaves a gap, so that the next field starts at this offset.
     *
     * @throws IllegalArgumentException if the fields so far reach past it
     */
    public final Struct setOffset(int offset) {
        checkOpen();
        if (offset < extent) {
            throw new IllegalArgumentException(
                    "offset " + offset + " is inside the first " + extent + " bytes, which are taken");
        }
        extent = offset;
        return this;
    }

    /** Adds a byte, and returns the field. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes, and returns the field. */
    public final int addByte(int length) {
        return add(Datatype.of(Predefined.BYTE), Byte.BYTES, length);
    }

    /** Adds a char, and returns the field. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars, and returns the field. */
    public final int addChar(int length) {
        return add(Datatype.of(Predefined.CHAR), Character.BYTES, length);
    }

    /** Adds a short, and returns the field. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts, and returns the field. */
    public final int addShort(int length) {
        return add(Datatype.of(Predefined.SHORT), Short.BYTES, length);
    }

    /** Adds an int, and returns the field. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints, and returns the field. */
    public final int addInt(int length) {
        return add(Datatype.of(Predefined.INT), Integer.BYTES, length);
    }

    /** Adds a long, and returns the field. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs, and returns the field. */
    public final int addLong(int length) {
        return add(Datatype.of(Predefined.LONG), Long.BYTES, length);
    }

    /** Adds a float, and returns the field. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats, and returns the field. */
    public final int addFloat(int length) {
        return add(Datatype.of(Predefined.FLOAT), Float.BYTES, length);
    }

    /** Adds a double, and returns the field. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles, and returns the field. */
    public final int addDouble(int length) {
        return add(Datatype.of(Predefined.DOUBLE), Double.BYTES, length);
    }

    /** Adds another struct, and returns the field. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of another struct, and returns the field. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds an element of any datatype, and returns the field. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of any datatype, and returns the field. */
    public final int addData(Datatype type, int length) throws MPIException {
        return add(type, Math.toIntExact(type.getExtentInBytes()), length);
    }

    private int add(Datatype type, int typeExtent, int length) {
        checkOpen();
        if (length < 0) {
            throw new IllegalArgumentException("a field cannot have " + length + " elements");
        }
        int offset = extent;
        extent = Math.addExact(offset, Math.multiplyExact(typeExtent, length));
        // A copy, so that the caller may free its handle before this struct is committed.
        fields.add(new Field(type.newHandle(), offset, length));
        return offset;
    }

    private void checkOpen() {
        if (datatype != null) {
            throw new AssertionError("the struct's type is committed, so its fields cannot change");
        }
    }

    private Datatype commit() throws MPIException {
        int[] lengths = new int[fields.size()];
        int[] offsets = new int[fields.size()];
        Datatype[] types = new Datatype[fields.size()];
        for (int i = 0; i < types.length; i++) {
            lengths[i] = fields.get(i).length;
            offsets[i] = fields.get(i).offset;
            types[i] = fields.get(i).type;
        }
        // Threads that race here make equal types.
        Datatype type = Datatype.createStruct(lengths, offsets, types);
        type.commit();
        extent = type.getExtent();
        datatype = type;
        return type;
    }

    @SuppressWarnings("unchecked") // The caller names the class that newData returns.
    private <T extends Data> T viewAt(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.offset = offset;
        return (T) data;
    }

    /** A view of one struct in a buffer. */
    @SuppressWarnings("ClassCanBeStatic") // Subclasses written for Open MPI expect an inner class.
    public abstract class Data {
        private ByteBuffer buffer = NO_BUFFER;
        private int offset;

        /** Makes a view of no buffer; {@code getData} gives it one. */
        public Data() {}

        /** Returns a buffer over the same memory that starts at this struct. */
        public final ByteBuffer getBuffer() {
            return offset == 0 ? buffer : from(offset);
        }

        /** Reads a byte field. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads an element of a byte array field. */
        protected final byte getByte(int field, int index) {
            return buffer.get(place(field, index, Byte.BYTES));
        }

        /** Writes a byte field. */
        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        /** Writes an element of a byte array field. */
        protected final void putByte(int field, int index, byte value) {
            buffer.put(place(field, index, Byte.BYTES), value);
        }

        /** Reads a char field. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads an element of a char array field. */
        protected final char getChar(int field, int index) {
            return buffer.getChar(place(field, index, Character.BYTES));
        }

        /** Writes a char field. */
        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        /** Writes an element of a char array field. */
        protected final void putChar(int field, int index, char value) {
            buffer.putChar(place(field, index, Character.BYTES), value);
        }

        /** Reads a short field. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads an element of a short array field. */
        protected final short getShort(int field, int index) {
            return buffer.getShort(place(field, index, Short.BYTES));
        }

        /** Writes a short field. */
        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        /** Writes an element of a short array field. */
        protected final void putShort(int field, int index, short value) {
            buffer.putShort(place(field, index, Short.BYTES), value);
        }

        /** Reads an int field. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads an element of an int array field. */
        protected final int getInt(int field, int index) {
            return buffer.getInt(place(field, index, Integer.BYTES));
        }

        /** Writes an int field. */
        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        /** Writes an element of an int array field. */
        protected final void putInt(int field, int index, int value) {
            buffer.putInt(place(field, index, Integer.BYTES), value);
        }

        /** Reads a long field. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads an element of a long array field. */
        protected final long getLong(int field, int index) {
            return buffer.getLong(place(field, index, Long.BYTES));
        }

        /** Writes a long field. */
        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        /** Writes an element of a long array field. */
        protected final void putLong(int field, int index, long value) {
            buffer.putLong(place(field, index, Long.BYTES), value);
        }

        /** Reads a float field. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads an element of a float array field. */
        protected final float getFloat(int field, int index) {
            return buffer.getFloat(place(field, index, Float.BYTES));
        }

        /** Writes a float field. */
        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        /** Writes an element of a float array field. */
        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(place(field, index, Float.BYTES), value);
        }

        /** Reads a double field. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads an element of a double array field. */
        protected final double getDouble(int field, int index) {
            return buffer.getDouble(place(field, index, Double.BYTES));
        }

        /** Writes a double field. */
        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        /** Writes an element of a double array field. */
        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(place(field, index, Double.BYTES), value);
        }

        /** Views a field that is a struct. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) throws MPIException {
            return getData(struct, field, 0);
        }

        /** Views an element of a field that is an array of structs. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index)
                throws MPIException {
            return ((Struct) struct).viewAt(buffer, place(field, index, struct.getExtent()));
        }

        /** Returns a buffer that starts at a field that {@code addData} added with this type. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return from(place(field, 0, 0));
        }

        /** Returns a buffer that starts at an element of a field that {@code addData} added with this type. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return from(place(field, index, Math.toIntExact(type.getExtentInBytes())));
        }

        private int place(int field, int index, int elementBytes) {
            return Math.toIntExact((long) offset + field + (long) index * elementBytes);
        }

        private ByteBuffer from(int start) {
            return buffer.duplicate().clear().position(start).slice().order(ByteOrder.nativeOrder());
        }
    }
}
