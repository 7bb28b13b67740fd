package io.verbena.codec;

import io.verbena.platform.jit.Hot;

/** Reads what a {@link ByteSink} wrote, and never past the end of its range. */
@Hot(onFirstUse = true)
final class ByteSource {
    final byte[] array;
    private final int end;
    private int position;

    ByteSource(byte[] array, int start, int end) {
        this.array = array;
        this.position = start;
        this.end = end;
    }

    int remaining() {
        return end - position;
    }

    /** Moves past that many bytes and returns where they start. */
    @Hot
    int take(long size) {
        if (size < 0 || size > end - position) {
            throw CodecException.malformed();
        }
        int start = position;
        position += (int) size;
        return start;
    }

    /** The next byte, which stays unread, or -1 at the end. */
    int peek() {
        return position < end ? array[position] & 255 : -1;
    }

    @Hot
    byte readByte() {
        return array[take(1)];
    }

    @Hot
    short readShort() {
        int at = take(2);
        return (short) ((array[at] & 255) | array[at + 1] << 8);
    }

    @Hot
    int readInt() {
        return intAt(take(4));
    }

    @Hot
    long readLong() {
        int at = take(8);
        return (intAt(at) & 0xffffffffL) | (long) intAt(at + 4) << 32;
    }

    /** Reads 1, 2, 4 or 8 bytes as a signed number. */
    @Hot
    long readBits(int width) {
        return switch (width) {
            case 8 -> readLong();
            case 4 -> readInt();
            case 2 -> readShort();
            default -> readByte();
        };
    }

    @Hot
    int readCount() {
        int count = readByte() & 255;
        count = count < 255 ? count : readInt();
        if (count < 0) {
            throw CodecException.malformed();
        }
        return count;
    }

    /** Reads a count of things that take a byte or more each, so that a false one allocates nothing. */
    int readLength() {
        int length = readCount();
        if (length > remaining()) {
            throw CodecException.malformed();
        }
        return length;
    }

    @Hot
    private int intAt(int at) {
        byte[] from = array;
        return (from[at] & 255) | (from[at + 1] & 255) << 8 | (from[at + 2] & 255) << 16 | from[at + 3] << 24;
    }
}
