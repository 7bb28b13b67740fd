package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A growing array of little-endian values. It shifts bytes by hand, since a {@code VarHandle} costs a fresh JVM
 * milliseconds.
 */
@Hot(onFirstUse = true)
final class ByteSink extends OutputStream {
    private static final int MAX_SIZE = Integer.MAX_VALUE - 16;
    private static final int MAX_KEPT = 4 << 20;
    private static final byte[] EMPTY = {};

    private byte[] array = EMPTY;
    private int position;

    byte[] array() {
        return array;
    }

    int position() {
        return position;
    }

    @Hot
    void restart(int offset) {
        position = 0;
        claim(offset);
    }

    @Hot
    void release() {
        if (array.length > MAX_KEPT) {
            array = EMPTY;
        }
        position = 0;
    }

    /** Makes room for that many more bytes. */
    @Hot
    void reserve(long size) {
        if (size > array.length - position) {
            grow(size);
        }
    }

    /** Moves past that many bytes and returns where they start. Ask for the array afterwards. */
    @Hot
    int claim(long size) {
        reserve(size);
        int start = position;
        position += (int) size;
        return start;
    }

    private void grow(long size) {
        if (size > MAX_SIZE - position) {
            throw new CodecException(
                    "the value takes at least " + (position + size) + " bytes, and an encoding must stay below 2 GiB",
                    "Send it in parts, or send its large arrays by themselves.",
                    null);
        }
        array = Arrays.copyOf(array, (int) Math.min(MAX_SIZE, Math.max(position + size + 256, 2L * array.length)));
    }

    @Override
    @Hot
    public void write(int value) {
        int at = claim(1);
        array[at] = (byte) value;
    }

    @Override
    @Hot
    public void write(byte[] bytes, int start, int length) {
        int at = claim(length);
        System.arraycopy(bytes, start, array, at, length);
    }

    @Hot
    void writeShort(int value) {
        int at = claim(2);
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >> 8);
    }

    @Hot
    void writeInt(int value) {
        putInt(claim(4), value);
    }

    @Hot
    void writeLong(long value) {
        int at = claim(8);
        putInt(at, (int) value);
        putInt(at + 4, (int) (value >> 32));
    }

    /** Writes the low 1, 2, 4 or 8 bytes. */
    @Hot
    void writeBits(long bits, int width) {
        switch (width) {
            case 8 -> writeLong(bits);
            case 4 -> writeInt((int) bits);
            case 2 -> writeShort((int) bits);
            default -> write((int) bits);
        }
    }

    @Hot
    void putInt(int at, int value) {
        byte[] to = array;
        to[at] = (byte) value;
        to[at + 1] = (byte) (value >> 8);
        to[at + 2] = (byte) (value >> 16);
        to[at + 3] = (byte) (value >> 24);
    }

    /** Writes a number that is not negative, in one byte if it is small. */
    @Hot
    void writeCount(int count) {
        if (count < 255) {
            write(count);
        } else {
            write(255);
            writeInt(count);
        }
    }
}
