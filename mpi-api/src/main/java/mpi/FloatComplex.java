package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one {@code MPI.FLOAT_COMPLEX} in a buffer: its real part, then its imaginary part. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int real;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.buffer = buffer;
        this.real = Math.multiplyExact(2, index);
    }

    /** Views the first complex number of a buffer. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views complex number {@code index} of a buffer. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** Views the first complex number of an array. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Views complex number {@code index} of an array. */
    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    /** Views the first complex number of a byte buffer, in the buffer's byte order. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views complex number {@code index} of a byte buffer, in the buffer's byte order. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asFloatBuffer(), index);
    }

    /** Returns the real part. */
    public float getReal() {
        return buffer.get(real);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return buffer.get(real + 1);
    }

    /** Stores the real part. */
    public void putReal(float value) {
        buffer.put(real, value);
    }

    /** Stores the imaginary part. */
    public void putImag(float value) {
        buffer.put(real + 1, value);
    }

    /** Returns a buffer over the same memory that starts at this number. */
    public FloatBuffer getBuffer() {
        return real == 0 ? buffer : buffer.duplicate().clear().position(real).slice();
    }
}
