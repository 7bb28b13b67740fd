package io.verbena;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.CollectiveCalls;
import io.verbena.runtime.ValueBroadcast;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueKind;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Communicator} whose sizes every rank knows, which are those of package {@code mpi}. */
@Hot(onFirstUse = true)
final class NumberCollectives {
    private final Binding binding;
    private final CollectiveCalls calls;
    private final ValueBroadcast broadcast;
    private final Parcels parcels;

    // The operands of scalars. A communicator has one collective call at a time.
    final int[] anInt = new int[1];
    final long[] aLong = new long[1];
    final float[] aFloat = new float[1];
    final double[] aDouble = new double[1];

    NumberCollectives(Binding binding, Parcels parcels) {
        this.binding = binding;
        this.parcels = parcels;
        calls = binding.calls;
        broadcast = binding.collectives.broadcast;
    }

    @Hot(apart = true)
    void barrier() {
        binding.enter();
        try {
            calls.move(true, Collective.BARRIER, null, 0, null, null, 0, null, 0);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    @Hot(apart = true)
    long broadcast(ValueKind kind, long bits, int root) {
        binding.enter();
        try {
            Parcel other = broadcast.ofScalar(kind, bits, root);
            if (other != null) {
                throw parcels.unwanted(other, kind, 1, root);
            }
            return broadcast.scalar(kind);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    @Hot(apart = true)
    void broadcastInto(Object buffer, int root) {
        binding.enter();
        try {
            ValueKind kind = kindOf(buffer);
            long count = NumberBuffers.countOf(buffer);
            Parcel other = broadcast.into(kind, NumberBuffers.dataOf(buffer), count, root);
            if (other != null) {
                throw parcels.unwanted(other, kind, count, root);
            }
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /**
     * A gather, a scatter, an allgather or an all-to-all of equal parts.
     *
     * @param one this rank's part; in an all-to-all, all that it sends
     * @param all a part for each rank; not read where the call does not use it
     */
    @Hot(apart = true)
    void move(Collective call, Object one, @Nullable Object all, int root) {
        binding.enter();
        try {
            ValueKind kind = kindOf(one);
            long count = NumberBuffers.countOf(one);
            long part = call == Collective.ALLTOALL ? count / binding.size : count;
            boolean rooted = call == Collective.GATHER || call == Collective.SCATTER;
            if (call == Collective.ALLTOALL && part * binding.size != count) {
                throw indivisible(count);
            }
            Object whole = rooted && root != binding.rank ? null : matching(all, kind, part * binding.size);
            Object own = NumberBuffers.dataOf(one);
            boolean scatters = call == Collective.SCATTER;
            calls.move(
                    true, call, scatters ? whole : own, part, kind.type, scatters ? own : whole, part, kind.type, root);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /** Reduces one of the operands of scalars, in place. */
    @Hot(apart = true)
    void allReduce(ValueKind kind, Object operand, Reduction reduction) {
        binding.enter();
        try {
            calls.reduce(
                    true,
                    Collective.ALLREDUCE,
                    CollectiveCalls.IN_PLACE,
                    operand,
                    1,
                    null,
                    kind.type,
                    op(reduction, kind),
                    0);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /** A reduce or an allreduce. The two buffers may be one. */
    @Hot(apart = true)
    @SuppressWarnings("ReferenceEquality") // Arrays with equal contents are different memory.
    void reduceInto(Collective call, Object values, @Nullable Object result, Reduction reduction, int root) {
        binding.enter();
        try {
            ValueKind kind = kindOf(values);
            long count = NumberBuffers.countOf(values);
            Object source = NumberBuffers.dataOf(values);
            Object target = call == Collective.REDUCE && root != binding.rank
                    ? null
                    : values == result ? source : matching(result, kind, count);
            calls.reduce(
                    true,
                    call,
                    source == target ? CollectiveCalls.IN_PLACE : source,
                    target,
                    count,
                    null,
                    kind.type,
                    op(reduction, kind),
                    root);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /** Any reduction of a box or a container, into a new one. Returns null where the call gives this rank nothing. */
    @Hot(apart = true)
    @Nullable
    Object reduce(Collective call, Object value, Reduction reduction, int root) {
        binding.enter();
        try {
            Parcel own = numbersOf(value, call);
            ValueKind kind = own.kind();
            PredefinedOp op = op(reduction, kind);
            long[] counts = call == Collective.REDUCE_SCATTER ? EvenParts.lengths(own.count(), binding.size) : null;
            Object result = call == Collective.REDUCE && root != binding.rank
                    ? null
                    : kind.allocate(counts != null ? counts[binding.rank] : own.count());
            calls.reduce(true, call, own.data(), result, counts != null ? 0 : own.count(), counts, kind.type, op, root);
            if (call == Collective.EXSCAN && binding.rank == 0) {
                Object identity = reduction.identity(kind.element);
                for (int i = 0; i < own.count(); i++) {
                    Array.set(result, i, identity);
                }
            }
            return result != null && kind.scalar ? Array.get(result, 0) : result;
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    @Hot
    private Parcel numbersOf(@Nullable Object value, Collective call) {
        ValueKind kind = NumberBuffers.kindOf(value);
        if (value != null && kind != null) {
            return new Parcel(kind, NumberBuffers.dataOf(value), NumberBuffers.countOf(value));
        }
        if (value == null
                || call == Collective.REDUCE_SCATTER
                || NumberBuffers.findScalarKind(value.getClass()) == null) {
            throw notNumbers(value);
        }
        return parcels.pack(value);
    }

    @Cold
    private MpiError notNumbers(@Nullable Object value) {
        return calls.refuse(new MpiError(
                ErrorClass.TYPE, "this Reduction cannot combine " + NumberBuffers.nameOf(value) + "; pass a lambda"));
    }

    @Hot
    private ValueKind kindOf(@Nullable Object buffer) {
        try {
            return NumberBuffers.requireKind(buffer);
        } catch (MpiError e) {
            throw calls.refuse(e);
        }
    }

    @Hot
    private PredefinedOp op(Reduction reduction, ValueKind kind) {
        try {
            return reduction.on(kind);
        } catch (MpiError e) {
            throw calls.refuse(e);
        }
    }

    /** The data of a second buffer, which must fit the first. */
    @Hot
    private Object matching(@Nullable Object buffer, ValueKind kind, long count) {
        if (kindOf(buffer) != kind || buffer == null || NumberBuffers.countOf(buffer) != count) {
            throw unfit(buffer, kind, count);
        }
        return NumberBuffers.dataOf(buffer);
    }

    @Cold
    private MpiError unfit(@Nullable Object buffer, ValueKind kind, long count) {
        return calls.refuse(new MpiError(
                NumberBuffers.kindOf(buffer) != kind ? ErrorClass.TYPE : ErrorClass.COUNT,
                "the call needs " + NumberBuffers.nameOfClass(kind.javaClass) + " of " + count + " elements, and got "
                        + NumberBuffers.nameOf(buffer) + " of "
                        + (buffer == null ? 0 : NumberBuffers.countOf(buffer))));
    }

    @Cold
    private MpiError indivisible(long count) {
        return calls.refuse(new MpiError(
                ErrorClass.COUNT,
                count + " elements are no equal parts for " + binding.size + " ranks; for uneven ones use allToAll"));
    }
}
