package io.verbena.runtime.op;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.VectorLoops;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Objects;

/** The predefined operations. They also apply to a derived type that is made of one predefined type. */
public enum PredefinedOp implements ReduceOp {
    MAX,
    MIN,
    SUM,
    PROD,
    LAND,
    BAND,
    LOR,
    BOR,
    LXOR,
    BXOR,
    MINLOC,
    MAXLOC,
    /** For windows only: the result is the right operand. */
    REPLACE,
    /** For windows only: the result is the left operand. */
    NO_OP;

    /** Up to this many elements cost less one by one than setting up a vector loop. */
    private static final int FEW = 16;

    @Override
    public boolean isCommutative() {
        return this != REPLACE && this != NO_OP;
    }

    @Override
    public boolean isArithmetic() {
        return isCommutative() && this != BAND && this != BOR && this != BXOR;
    }

    @Override
    public boolean isExact(TypeMap type) {
        Predefined element = type.uniform();
        boolean real = element != null && (element.base() == Predefined.FLOAT || element.base() == Predefined.DOUBLE);
        return isCommutative() && !(real && (this == SUM || this == PROD));
    }

    @Override
    public void check(TypeMap type) {
        if (!isCommutative()) {
            throw new MpiError(ErrorClass.OP, "MPI." + this + " is only for accumulating into a window");
        }
        checkAccumulate(type);
    }

    /** Checks that windows can accumulate this type, and throws {@link MpiError} if not. */
    public void checkAccumulate(TypeMap type) {
        Predefined element = type.uniform();
        if (element == null && type.size() > 0) {
            throw new MpiError(
                    ErrorClass.OP, "MPI." + this + " is not defined for a datatype that mixes predefined types");
        }
        if (element != null && !accepts(element)) {
            throw new MpiError(ErrorClass.OP, "MPI." + this + " is not defined for MPI." + element);
        }
    }

    /** Whether it compares elements with each other or with zero. */
    boolean compares() {
        return this == MAX || this == MIN || this == LAND || this == LOR || this == LXOR;
    }

    private boolean accepts(Predefined type) {
        if (this == REPLACE || this == NO_OP) {
            return true;
        }
        boolean location = this == MINLOC || this == MAXLOC;
        boolean arithmetic = this == SUM || this == PROD;
        if (type.pairValue() != null) {
            return location;
        }
        if (type == Predefined.FLOAT_COMPLEX || type == Predefined.DOUBLE_COMPLEX) {
            return arithmetic;
        }
        if (type == Predefined.FLOAT || type == Predefined.DOUBLE) {
            return arithmetic || this == MAX || this == MIN;
        }
        return !location && type != Predefined.PACKED && !(arithmetic && type == Predefined.BOOLEAN);
    }

    @Override
    @Hot
    public void reduce(
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long count,
            TypeMap type) {
        Predefined element = type.uniform();
        long bytes = count * type.size();
        if (element == null || bytes == 0) {
            return;
        }
        int size = element.size();
        if (bytes <= FEW * (long) size && element.isPrimitive() && this != REPLACE && this != NO_OP) {
            reduceSingly(element, left, leftOffset, right, rightOffset, out, outOffset, 0, bytes);
        } else {
            reduceMany(element, left, leftOffset, right, rightOffset, out, outOffset, bytes);
        }
    }

    /**
     * MINLOC or MAXLOC on pairs as they lie in a user's buffers, with the padding that C gives them.
     *
     * @param pair the map of a predefined pair
     */
    public void locate(Memory in, Memory inOut, long count, TypeMap pair) {
        Workspace workspace = Workspace.take();
        workspace.composites.reduce(
                this,
                Objects.requireNonNull(pair.uniform()),
                (int) pair.extent(),
                in,
                0,
                inOut,
                0,
                inOut,
                0,
                pair.reach(count));
        workspace.release();
    }

    @Cold
    private void reduceMany(
            Predefined element,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long bytes) {
        if (this == REPLACE) {
            Copies.copy(right, rightOffset, out, outOffset, bytes);
        } else if (this == NO_OP) {
            Copies.copy(left, leftOffset, out, outOffset, bytes);
        } else if (this == MINLOC || this == MAXLOC || (this == PROD && element != element.base())) {
            Workspace workspace = Workspace.take();
            workspace.composites.reduce(
                    this, element, element.size(), left, leftOffset, right, rightOffset, out, outOffset, bytes);
            workspace.release();
        } else {
            // The parts of complex numbers add up like so many reals.
            reducePrimitives(element.base(), left, leftOffset, right, rightOffset, out, outOffset, bytes);
        }
    }

    private void reducePrimitives(
            Predefined type,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long bytes) {
        long done = bytes > FEW * (long) type.size()
                ? reduceInPlace(type, left, leftOffset, right, rightOffset, out, outOffset, bytes)
                : 0;
        if (bytes - done > FEW * (long) type.size()) {
            long length = (bytes - done) & -Integer.BYTES;
            Workspace workspace = Workspace.take();
            workspace
                    .lanesOf(this, type)
                    .reduce(
                            this,
                            type,
                            left,
                            leftOffset + done,
                            right,
                            rightOffset + done,
                            out,
                            outOffset + done,
                            length);
            workspace.release();
            done += length;
        }
        reduceSingly(type, left, leftOffset, right, rightOffset, out, outOffset, done, bytes);
    }

    /** Returns the bytes that {@link VectorLoops} has done, if the result is to replace an operand. */
    private long reduceInPlace(
            Predefined type,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long bytes) {
        int loop = vectorLoop();
        if (loop < 0 || !HotCode.marksApply() || out.lifetime() == Lifetime.HEAP) {
            return 0;
        }
        if (isSamePlace(right, rightOffset, out, outOffset)) {
            return VectorLoops.combine(loop, type.primitives(), left, leftOffset, out, outOffset, bytes);
        }
        return isSamePlace(left, leftOffset, out, outOffset)
                ? VectorLoops.combine(loop, type.primitives(), right, rightOffset, out, outOffset, bytes)
                : 0;
    }

    private static boolean isSamePlace(Memory operand, long offset, Memory out, long outOffset) {
        return operand.hasStableAddress() && operand.start() + offset == out.start() + outOffset;
    }

    private int vectorLoop() {
        return switch (this) {
            case SUM -> VectorLoops.SUM;
            case PROD -> VectorLoops.PRODUCT;
            case MAX -> VectorLoops.MAX;
            case MIN -> VectorLoops.MIN;
            case BAND -> VectorLoops.AND;
            case BOR -> VectorLoops.OR;
            case BXOR -> VectorLoops.XOR;
            default -> -1;
        };
    }

    @Hot
    private void reduceSingly(
            Predefined type,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long start,
            long bytes) {
        for (long done = start; done < bytes; done += type.size()) {
            long a = Scalars.read(type, left, leftOffset + done);
            long b = Scalars.read(type, right, rightOffset + done);
            Scalars.write(type, out, outOffset + done, Scalars.combine(this, type, a, b));
        }
    }
}
