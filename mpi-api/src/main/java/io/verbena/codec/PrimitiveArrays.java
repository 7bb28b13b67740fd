package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies primitive arrays and memory segments in bulk. */
@Hot(onFirstUse = true)
final class PrimitiveArrays {
    /** From this many bytes on, the elements go after the tagged values. */
    static final int LONG_ARRAY = 64 << 10;

    private PrimitiveArrays() {}

    static long byteSize(Object array) {
        return array instanceof MemorySegment segment
                ? segment.byteSize()
                : (long) Array.getLength(array)
                        * ValueTag.width(ValueTag.ofPrimitive(array.getClass().getComponentType()));
    }

    static void write(Object array, ByteSink sink) {
        long size = byteSize(array);
        int at = sink.claim(size);
        ByteBuffer to = ByteBuffer.wrap(sink.array(), at, (int) size).order(ByteOrder.LITTLE_ENDIAN);
        // A switch on patterns would be linked at its first use, which takes a fresh JVM milliseconds.
        if (array instanceof double[] doubles) {
            to.asDoubleBuffer().put(doubles);
        } else if (array instanceof int[] ints) {
            to.asIntBuffer().put(ints);
        } else if (array instanceof long[] longs) {
            to.asLongBuffer().put(longs);
        } else if (array instanceof byte[] bytes) {
            to.put(bytes);
        } else if (array instanceof float[] floats) {
            to.asFloatBuffer().put(floats);
        } else if (array instanceof short[] shorts) {
            to.asShortBuffer().put(shorts);
        } else if (array instanceof char[] chars) {
            to.asCharBuffer().put(chars);
        } else if (array instanceof boolean[] flags) {
            for (boolean flag : flags) {
                to.put((byte) (flag ? 1 : 0));
            }
        } else {
            MemorySegment.copy((MemorySegment) array, 0, MemorySegment.ofArray(sink.array()), at, size);
        }
    }

    static Object read(int element, int length, ByteSource source) {
        long size = (long) length * ValueTag.width(element);
        ByteBuffer from =
                ByteBuffer.wrap(source.array, source.take(size), (int) size).order(ByteOrder.LITTLE_ENDIAN);
        Object array = Array.newInstance(ValueTag.primitive(element), length);
        switch (element) {
            case ValueTag.DOUBLE -> from.asDoubleBuffer().get((double[]) array);
            case ValueTag.INT -> from.asIntBuffer().get((int[]) array);
            case ValueTag.LONG -> from.asLongBuffer().get((long[]) array);
            case ValueTag.BYTE -> from.get((byte[]) array);
            case ValueTag.FLOAT -> from.asFloatBuffer().get((float[]) array);
            case ValueTag.SHORT -> from.asShortBuffer().get((short[]) array);
            case ValueTag.CHAR -> from.asCharBuffer().get((char[]) array);
            default -> {
                boolean[] flags = (boolean[]) array;
                for (int i = 0; i < length; i++) {
                    flags[i] = from.get() != 0;
                }
            }
        }
        return array;
    }

    /** Copies bytes into a segment on the heap. Longs back it, so that it is aligned for every primitive. */
    static MemorySegment segment(byte[] bytes, int start, int length) {
        return MemorySegment.ofArray(new long[(int) ((length + 7L) / 8)])
                .asSlice(0, length)
                .copyFrom(MemorySegment.ofArray(bytes).asSlice(start, length));
    }
}
