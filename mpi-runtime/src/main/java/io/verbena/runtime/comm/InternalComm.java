package io.verbena.runtime.comm;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The processes that share a window or a file. Its exchanges are collective, and block. Use with the progress token held. */
public final class InternalComm {
    private final Communicators communicators;
    private final Communicator comm;
    private final Collectives collectives;

    /** Takes over a communicator that nothing else uses, and its collectives. */
    public InternalComm(Communicators communicators, Communicator comm, Collectives collectives) {
        this.communicators = communicators;
        this.comm = comm;
        this.collectives = collectives;
    }

    public Communicator communicator() {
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
        gather(own, all, (long) own.length * Long.BYTES);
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
        gather(Arrays.copyOf(bytes, width), all, width);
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
        collectives.close();
        communicators.free(comm);
    }

    private void gather(Object own, Object all, long bytes) {
        Call call = collectives.newCall(Collective.ALLGATHER);
        call.receive().even(all, Access.WRITE, size(), bytes, TypeMap.BYTE);
        call.send().even(own, Access.READ, 1, bytes, TypeMap.BYTE);
        collectives.run(call);
    }
}
