package io.verbena.runtime.comm;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An intracommunicator as the library itself uses it: blocking collectives on plain values. Use with the progress token
 * held.
 */
public final class InternalComm {
    private final CommCore comm;
    private final Collectives collectives;

    public InternalComm(CommCore comm) {
        this.comm = comm;
        this.collectives = comm.collectives();
    }

    /** Collective. Makes a window or a file on a duplicate, which is freed if that fails. */
    public static <T> T withDuplicateOf(CommCore parent, Function<InternalComm, T> maker) {
        if (parent.isInter()) {
            throw new MpiError(ErrorClass.COMM, "windows and files need an intracommunicator");
        }
        CommCore own = new CommConstructor(parent).duplicate();
        own.setErrorPolicy(ErrorPolicy.NO_RECOVERY);
        try {
            return maker.apply(new InternalComm(own));
        } catch (MpiError e) {
            own.free();
            throw e;
        }
    }

    public CommCore communicator() {
        return comm;
    }

    public int rank() {
        return comm.rank();
    }

    public int size() {
        return comm.size();
    }

    public void barrier() {
        collectives.run(collectives.newCall(Collective.BARRIER));
    }

    /** Returns everyone's values, one rank after another. */
    public long[] allGather(long... own) {
        long[] all = new long[own.length * size()];
        allGather(own, all, (long) own.length * Long.BYTES);
        return all;
    }

    /** Returns everyone's text. */
    public String[] allGather(String own) {
        byte[] bytes = own.getBytes(StandardCharsets.UTF_8);
        long[] lengths = allGather(bytes.length);
        int width = 1;
        for (long length : lengths) {
            width = Math.max(width, (int) length);
        }
        byte[] all = new byte[width * size()];
        allGather(Arrays.copyOf(bytes, width), all, width);
        String[] texts = new String[size()];
        for (int rank = 0; rank < texts.length; rank++) {
            texts[rank] = new String(all, rank * width, (int) lengths[rank], StandardCharsets.UTF_8);
        }
        return texts;
    }

    /** Sends each rank its equal share of the values, and returns the shares from all. */
    public long[] allToAll(long[] out) {
        long[] in = new long[out.length];
        Call call = collectives.newCall(Collective.ALLTOALL);
        call.receive().even(in, Access.WRITE, size(), out.length / size(), TypeMap.LONG);
        call.send().even(out, Access.READ, size(), out.length / size(), TypeMap.LONG);
        collectives.run(call);
        return in;
    }

    /** Sends some ranks ints of any number, and returns all that came, in the order of their senders. */
    public int[] allToAllv(Map<Integer, int[]> out) {
        long[] counts = new long[size()];
        out.forEach((rank, ints) -> counts[rank] = ints.length);
        IntBuffer sent = IntBuffer.allocate(total(counts));
        new TreeMap<>(out).values().forEach(sent::put);
        long[] arriving = allToAll(counts);
        int[] in = new int[total(arriving)];
        Call call = collectives.newCall(Collective.ALLTOALLV);
        call.receive().consecutive(in, Access.WRITE, size(), narrowed(arriving), TypeMap.INT);
        call.send().consecutive(sent.array(), Access.READ, size(), narrowed(counts), TypeMap.INT);
        collectives.run(call);
        return in;
    }

    /** Returns to the root everyone's bytes, of any length, one rank after another; and nothing to the others. */
    public byte[] gather(int root, byte[] own) {
        long[] lengths = allGather(own.length);
        byte[] all = new byte[rank() == root ? total(lengths) : 0];
        Call call = collectives.newCall(Collective.GATHERV);
        call.setRoot(root);
        if (rank() == root) {
            call.receive().consecutive(all, Access.WRITE, size(), narrowed(lengths), TypeMap.BYTE);
        }
        call.send().even(own, Access.READ, 1, own.length, TypeMap.BYTE);
        collectives.run(call);
        return all;
    }

    /** Returns the root's bytes, of any length. Those of the others are ignored. */
    public byte[] bcast(int root, byte[] bytes) {
        int[] length = {bytes.length};
        bcast(root, length, Integer.BYTES);
        byte[] data = rank() == root ? bytes : new byte[length[0]];
        bcast(root, data, data.length);
        return data;
    }

    private void bcast(int root, Object data, long bytes) {
        Call call = collectives.newCall(Collective.BCAST);
        call.setRoot(root);
        call.receive().even(data, Access.WRITE, 1, bytes, TypeMap.BYTE);
        collectives.run(call);
    }

    private static int total(long[] counts) {
        return Math.toIntExact(Arrays.stream(counts).sum());
    }

    private static int[] narrowed(long[] counts) {
        return Arrays.stream(counts).mapToInt(Math::toIntExact).toArray();
    }

    /** Runs a local step, and then fails on every rank if it has failed on any, so that nobody is left waiting. */
    public void together(Runnable step) {
        MpiError failure = null;
        try {
            step.run();
        } catch (MpiError e) {
            failure = e;
        }
        agree(failure);
    }

    /** Like {@link #together}, for a step with a result. */
    public <T> T getTogether(Supplier<T> step) {
        List<T> result = new ArrayList<>();
        together(() -> result.add(step.get()));
        return result.getFirst();
    }

    /** Throws on every rank if any has a failure. */
    public void agree(@Nullable MpiError own) {
        long[] codes = allGather(own == null ? 0 : own.errorClass().code());
        for (int rank = 0; rank < codes.length; rank++) {
            if (codes[rank] != 0) {
                String message = allGather(own == null ? "" : own.detail())[rank];
                ErrorClass errorClass = Objects.requireNonNull(ErrorClass.of((int) codes[rank]));
                throw own != null ? own : new MpiError(errorClass, "on rank " + rank + ", " + message);
            }
        }
    }

    /** Throws on every rank unless all give the same value. */
    public void checkSame(long value, String what) {
        long[] values = allGather(value);
        for (int rank = 1; rank < values.length; rank++) {
            if (values[rank] != values[0]) {
                throw new MpiError(
                        ErrorClass.NOT_SAME,
                        what + " is " + values[0] + " on rank 0, but " + values[rank] + " on rank " + rank);
            }
        }
    }

    /** Local. */
    public void close() {
        comm.free();
    }

    private void allGather(Object own, Object all, long bytes) {
        Call call = collectives.newCall(Collective.ALLGATHER);
        call.receive().even(all, Access.WRITE, size(), bytes, TypeMap.BYTE);
        call.send().even(own, Access.READ, 1, bytes, TypeMap.BYTE);
        collectives.run(call);
    }
}
