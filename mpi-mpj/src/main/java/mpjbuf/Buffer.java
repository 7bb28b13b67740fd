package mpjbuf;

import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.ObjectArray;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A list of sections, each with elements of one type. {@code Comm.Pack} adds a section, and {@code Comm.Unpack} reads one.
 * Objects are serialised when they are written and kept aside, so they add nothing to its size.
 */
public class Buffer {
    /** The bytes of a section's header. */
    public static final int SECTION_OVERHEAD = 8;

    /** Sections start at multiples of this. */
    public static final int ALIGNMENT_UNIT = 8;

    private final RawBuffer room;
    private final int offset;
    private final int capacity;

    /** What each write of objects has made, by the start of its section. */
    private final Map<Integer, List<ObjectRun>> objects = new HashMap<>();

    private byte[] bytes = new byte[0];
    private int size;

    /** Where the next element is read or written. */
    private int position;

    /** Where the current section starts, or -1. */
    private int section = -1;

    /** How many of its elements have been read. */
    private int taken;

    @SuppressWarnings("ArrayRecordComponent")
    private record ObjectRun(int count, byte[] stream) {}

    /** An empty buffer. It grows beyond its capacity if it must. */
    public Buffer(int capacity) {
        this(BufferFactory.create(capacity), 0, capacity);
    }

    /** An empty buffer, in the part of some room that lies from {@code offset} to {@code capacity}. */
    public Buffer(RawBuffer room, int offset, int capacity) {
        this.room = room;
        this.offset = offset;
        this.capacity = capacity;
    }

    /** The room that it was made with. */
    public RawBuffer getStaticBuffer() {
        return room;
    }

    /** The offset that it was made with. */
    public int offset() {
        return offset;
    }

    /** The capacity that it was made with. */
    public int getCapacity() {
        return capacity;
    }

    /** The position at which it is next read or written. */
    public int getSize() {
        return position;
    }

    /** Moves to the end of a section, or to 0. */
    public void setSize(int position) {
        this.position = position;
        section = -1;
    }

    /** Ends writing, and moves to the first section. */
    public void commit() throws BufferException {
        setSize(0);
    }

    /** Empties it. */
    public void clear() throws BufferException {
        free();
    }

    /** Empties it, and gives up its memory. */
    public void free() {
        bytes = new byte[0];
        size = 0;
        objects.clear();
        setSize(0);
    }

    /** Starts a section at the position, in the place of all that followed. */
    public void putSectionHeader(Type type) throws BufferException {
        moveToSection();
        size = position;
        objects.remove(section);
        reserve(SECTION_OVERHEAD).putInt(type.getCode()).putInt(0);
    }

    /** Moves to the elements of the next section, and returns their type. */
    public Type getSectionHeader() throws BufferException {
        moveToSection();
        if (size - position < SECTION_OVERHEAD) {
            section = -1;
            throw new BufferException("the buffer ends at position " + size + ", and has no more sections");
        }
        position += SECTION_OVERHEAD;
        taken = 0;
        return Type.getType(header().getInt(0));
    }

    /** How many elements the current section has. */
    public int getSectionSize() throws BufferException {
        return header().getInt(Integer.BYTES);
    }

    /** How many of them have not been read. */
    public int getRemaining() throws BufferException {
        return getSectionSize() - taken;
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(byte[] source, int offset, int count) throws BufferException {
        append(Type.BYTE, count, 1).put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(byte[] target, int offset, int count) throws BufferException {
        take(Type.BYTE, count, 1).get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(char[] source, int offset, int count) throws BufferException {
        append(Type.CHAR, count, 2).asCharBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(char[] target, int offset, int count) throws BufferException {
        take(Type.CHAR, count, 2).asCharBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(short[] source, int offset, int count) throws BufferException {
        append(Type.SHORT, count, 2).asShortBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(short[] target, int offset, int count) throws BufferException {
        take(Type.SHORT, count, 2).asShortBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(int[] source, int offset, int count) throws BufferException {
        append(Type.INT, count, 4).asIntBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(int[] target, int offset, int count) throws BufferException {
        take(Type.INT, count, 4).asIntBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(long[] source, int offset, int count) throws BufferException {
        append(Type.LONG, count, 8).asLongBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(long[] target, int offset, int count) throws BufferException {
        take(Type.LONG, count, 8).asLongBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(float[] source, int offset, int count) throws BufferException {
        append(Type.FLOAT, count, 4).asFloatBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(float[] target, int offset, int count) throws BufferException {
        take(Type.FLOAT, count, 4).asFloatBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(double[] source, int offset, int count) throws BufferException {
        append(Type.DOUBLE, count, 8).asDoubleBuffer().put(source, offset, count);
    }

    /** Reads the section's next elements. */
    public void read(double[] target, int offset, int count) throws BufferException {
        take(Type.DOUBLE, count, 8).asDoubleBuffer().get(target, offset, count);
    }

    /** Adds elements to the section, which must be of their type. */
    public void write(boolean[] source, int offset, int count) throws BufferException {
        ByteBuffer to = append(Type.BOOLEAN, count, 1);
        for (int i = 0; i < count; i++) {
            to.put((byte) (source[offset + i] ? 1 : 0));
        }
    }

    /** Reads the section's next elements. */
    public void read(boolean[] target, int offset, int count) throws BufferException {
        ByteBuffer from = take(Type.BOOLEAN, count, 1);
        for (int i = 0; i < count; i++) {
            target[offset + i] = from.get() != 0;
        }
    }

    /** Serialises objects, and adds them to the section. */
    public void write(Object[] source, int offset, int count) throws BufferException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try {
            new ObjectArray(source, offset, count, TypeMap.BYTE).write(stream);
        } catch (IOException | MpiError e) {
            throw new BufferException(e.getMessage(), e);
        }
        append(Type.OBJECT, count, 0);
        objects.computeIfAbsent(section, _ -> new ArrayList<>()).add(new ObjectRun(count, stream.toByteArray()));
    }

    /** Reads the section's next objects. */
    public void read(Object[] target, int offset, int count) throws BufferException {
        take(Type.OBJECT, count, 0);
        Object[] all = (Object[]) Array.newInstance(target.getClass().getComponentType(), getSectionSize());
        int at = 0;
        try {
            for (ObjectRun run : objects.getOrDefault(section, List.of())) {
                new ObjectArray(all, at, run.count(), TypeMap.BYTE)
                        .read(new ByteArrayInputStream(run.stream()), run.count());
                at += run.count();
            }
        } catch (IOException | ClassNotFoundException | ArrayStoreException e) {
            throw new BufferException("the objects cannot be deserialised: " + e, e);
        }
        System.arraycopy(all, taken - count, target, offset, count);
    }

    /** Writes the sections that lie before a position, for {@link #readFrom}. MPJ Express does not have this method. */
    public void writeTo(DataOutput out, int end) throws IOException {
        int length = Math.min(end, size);
        out.writeInt(length);
        out.write(bytes, 0, length);
        for (Map.Entry<Integer, List<ObjectRun>> entry : objects.entrySet()) {
            for (ObjectRun run : entry.getKey() < length ? entry.getValue() : List.<ObjectRun>of()) {
                out.writeInt(entry.getKey());
                out.writeInt(run.count());
                out.writeInt(run.stream().length);
                out.write(run.stream());
            }
        }
        out.writeInt(-1);
    }

    /** Replaces its sections with those that {@link #writeTo} has written, and moves to the first. */
    public void readFrom(DataInputStream in) throws IOException {
        free();
        bytes = in.readNBytes(in.readInt());
        size = bytes.length;
        for (int start = in.readInt(); start >= 0; start = in.readInt()) {
            objects.computeIfAbsent(start, _ -> new ArrayList<>())
                    .add(new ObjectRun(in.readInt(), in.readNBytes(in.readInt())));
        }
    }

    private void moveToSection() throws BufferException {
        if (position < 0 || position > size) {
            throw new BufferException("position " + position + " is not in 0.." + size);
        }
        position = Math.ceilDiv(position, ALIGNMENT_UNIT) * ALIGNMENT_UNIT;
        section = position;
    }

    private ByteBuffer header() throws BufferException {
        if (section < 0) {
            throw new BufferException("no section has been started");
        }
        return ByteBuffer.wrap(bytes).slice(section, SECTION_OVERHEAD).order(ByteOrder.nativeOrder());
    }

    private ByteBuffer append(Type type, int count, int width) throws BufferException {
        check(type, count);
        ByteBuffer range = reserve((long) count * width);
        header().putInt(Integer.BYTES, getSectionSize() + count);
        return range;
    }

    private ByteBuffer take(Type type, int count, int width) throws BufferException {
        check(type, count);
        if (count > getRemaining() || (long) count * width > size - position) {
            throw new BufferException("the section has fewer than " + count + " elements left");
        }
        taken += count;
        position += count * width;
        return range(position - count * width);
    }

    private void check(Type type, int count) throws BufferException {
        int code = header().getInt(0);
        if (code != type.getCode() || count < 0) {
            throw new BufferException(
                    "the section holds " + Type.getType(code) + ", and the call is for " + count + " of " + type);
        }
    }

    private ByteBuffer reserve(long length) throws BufferException {
        if (position + length > Integer.MAX_VALUE - 2 * ALIGNMENT_UNIT) {
            throw new BufferException("a buffer holds less than 2 GiB");
        }
        position += (int) length;
        size = position;
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
        }
        return range(position - (int) length);
    }

    private ByteBuffer range(int start) {
        return ByteBuffer.wrap(bytes).slice(start, position - start).order(ByteOrder.nativeOrder());
    }
}
