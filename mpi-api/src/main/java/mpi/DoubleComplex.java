package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A view of one {@code MPI.DOUBLE_COMPLEX} in a buffer: its real part, then its imaginary part. */
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int real;

    private DoubleComplex(DoubleBuffer buffer, int index) {
        this.buffer = buffer;
        this.real = Math.multiplyExact(2, index);
    }

    /** Views the first complex number of a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views complex number {@code index} of a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** Views the first complex number of an array. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Views complex number {@code index} of an array. */
    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    /** Views the first complex number of a byte buffer, in the buffer's byte order. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views complex number {@code index} of a byte buffer, in the buffer's byte order. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asDoubleBuffer(), index);
    }

    /** Returns the real part. */
    public double getReal() {
        return buffer.get(real);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return buffer.get(real + 1);
    }

    /** Stores the real part. */
    public void putReal(double value) {
        buffer.put(real, value);
    }

    /** Stores the imaginary part. */
    public void putImag(double value) {
        buffer.put(real + 1, value);
    }

    /** Returns a buffer over the same memory that starts at this number. */
    public DoubleBuffer getBuffer() {
        return real == 0 ? buffer : buffer.duplicate().clear().position(real).slice();
    }
}
