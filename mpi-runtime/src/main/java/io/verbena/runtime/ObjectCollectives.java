package io.verbena.runtime;

import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.ObjectArray;
import io.verbena.runtime.object.ObjectCodec;
import io.verbena.runtime.object.ObjectReduction;
import io.verbena.runtime.object.SerialBuffer;
import io.verbena.runtime.op.ArrayFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of {@link SerialBuffer}s on an intracommunicator: the lengths of the bodies travel first, and then the
 * bodies, both as ordinary collectives. A rank whose buffer is wrong or cannot be serialised takes part all the same,
 * and then throws, as do those that needed its data. Call with the progress token held.
 */
public final class ObjectCollectives {
    /** As a root: every rank. */
    public static final int ALL = Integer.MIN_VALUE;

    private final CollectiveCalls calls;
    private final ObjectCodec codec;
    private final int rank;
    private final int size;

    /** The bodies of all ranks, one after another. */
    private final class Bodies {
        final int[] lengths;
        final int[] starts;
        final byte[] bytes;

        @Nullable
        MpiError failure;

        Bodies(int[] lengths) {
            this.lengths = lengths;
            starts = new int[lengths.length];
            long total = 0;
            for (int i = 0; i < lengths.length; i++) {
                starts[i] = (int) total;
                total += lengths[i];
            }
            try {
                bytes = new byte[Math.toIntExact(total)];
            } catch (ArithmeticException | OutOfMemoryError e) {
                throw calls.refuse(new MpiError(
                        ErrorClass.NO_MEM,
                        "the objects of one collective take " + total
                                + " bytes, but must take less than 2 GiB and fit the heap",
                        e));
            }
        }

        void decode(IntFunction<SerialBuffer> buffers) {
            for (int i = 0; i < lengths.length; i++) {
                codec.decode(bytes, starts[i], lengths[i], buffers.apply(i));
            }
        }

        void check() {
            if (failure != null) {
                throw failure;
            }
        }
    }

    ObjectCollectives(CommHandle comm, ObjectCodec codec) {
        this.codec = codec;
        calls = comm.collectives();
        rank = comm.rank();
        size = comm.size();
    }

    /** The root keeps its own objects. */
    public void bcast(SerialBuffer buffer, int root) {
        ObjectCodec.Body own = rank == root ? codec.encode(buffer) : null;
        byte[] bytes = bcast(own, root);
        if (own != null) {
            own.check();
        } else {
            decode(bytes, buffer);
        }
    }

    /** Brings each rank's buffer to the root, or to {@link #ALL}. */
    public void gather(SerialBuffer own, IntFunction<SerialBuffer> blocks, int root) {
        Bodies all = gather(own, root);
        all.check();
        all.decode(blocks);
    }

    public void scatter(IntFunction<SerialBuffer> blocks, SerialBuffer own, int root) {
        Bodies all = encode(blocks, rank == root ? size : 0);
        int[] length = new int[1];
        calls.move(true, Collective.SCATTER, all.lengths, 1, TypeMap.INT, length, 1, TypeMap.INT, root);
        byte[] bytes = new byte[length[0]];
        calls.moveListed(
                true,
                Collective.SCATTERV,
                bytes,
                bytes.length,
                TypeMap.BYTE,
                all.bytes,
                all.lengths,
                all.starts,
                TypeMap.BYTE,
                root);
        all.check();
        decode(bytes, own);
    }

    public void allToAll(IntFunction<SerialBuffer> sent, IntFunction<SerialBuffer> received) {
        Bodies out = encode(sent, size);
        int[] lengths = new int[size];
        calls.move(true, Collective.ALLTOALL, out.lengths, 1, TypeMap.INT, lengths, 1, TypeMap.INT, 0);
        Bodies in = new Bodies(lengths);
        calls.allToAllv(
                true,
                Collective.ALLTOALLV,
                out.bytes,
                out.lengths,
                out.starts,
                TypeMap.BYTE,
                in.bytes,
                in.lengths,
                in.starts,
                TypeMap.BYTE);
        out.check();
        in.decode(received);
    }

    /** A reduce, an allreduce or a scan. The function gets copies, in the order of the ranks. */
    public void reduce(Collective kind, ObjectArray own, ObjectArray result, ArrayFunction function, int root) {
        Bodies all = gather(own, kind == Collective.SCAN ? ALL : root);
        ObjectCodec.Body folded = all.lengths.length == 0
                ? null
                : new ObjectReduction(codec, own, function)
                        .fold(all.bytes, all.starts, all.lengths, kind == Collective.SCAN ? rank : size - 1);
        byte[] bytes = kind == Collective.ALLREDUCE ? bcast(folded, root) : folded == null ? null : folded.bytes();
        all.check();
        if (folded != null) {
            folded.check();
        }
        if (bytes != null) {
            decode(bytes, result);
        }
    }

    private byte[] bcast(ObjectCodec.@Nullable Body own, int root) {
        int[] length = {own == null ? 0 : own.bytes().length};
        calls.move(true, Collective.BCAST, null, 0, null, length, 1, TypeMap.INT, root);
        byte[] bytes = own == null ? new byte[length[0]] : own.bytes();
        calls.move(true, Collective.BCAST, null, 0, null, bytes, bytes.length, TypeMap.BYTE, root);
        return bytes;
    }

    /** Gives no bodies to a rank that is not the root. */
    private Bodies gather(SerialBuffer buffer, int root) {
        ObjectCodec.Body own = codec.encode(buffer);
        int[] lengths = new int[root == ALL || root == rank ? size : 0];
        int to = root == ALL ? 0 : root;
        calls.move(
                true,
                root == ALL ? Collective.ALLGATHER : Collective.GATHER,
                new int[] {own.bytes().length},
                1,
                TypeMap.INT,
                lengths,
                1,
                TypeMap.INT,
                to);
        Bodies all = new Bodies(lengths);
        calls.moveListed(
                true,
                root == ALL ? Collective.ALLGATHERV : Collective.GATHERV,
                own.bytes(),
                own.bytes().length,
                TypeMap.BYTE,
                all.bytes,
                lengths,
                all.starts,
                TypeMap.BYTE,
                to);
        all.failure = own.failure();
        return all;
    }

    private Bodies encode(IntFunction<SerialBuffer> blocks, int count) {
        ObjectCodec.Body[] each = new ObjectCodec.Body[count];
        int[] lengths = new int[count];
        for (int i = 0; i < count; i++) {
            try {
                each[i] = codec.encode(blocks.apply(i));
            } catch (MpiError badBlock) {
                each[i] = codec.encode(badBlock);
            }
            lengths[i] = each[i].bytes().length;
        }
        Bodies all = new Bodies(lengths);
        for (int i = 0; i < count; i++) {
            System.arraycopy(each[i].bytes(), 0, all.bytes, all.starts[i], lengths[i]);
            all.failure = all.failure != null ? all.failure : each[i].failure();
        }
        return all;
    }

    private void decode(byte[] bytes, SerialBuffer buffer) {
        codec.decode(bytes, 0, bytes.length, buffer);
    }
}
