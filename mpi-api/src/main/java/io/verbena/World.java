package io.verbena;

import io.verbena.api.ProcessRuntime;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.memory.ArrayTails;
import io.verbena.runtime.ValueBroadcast;
import io.verbena.runtime.value.ValueMessages;
import java.util.List;
import java.util.Objects;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * All ranks of the job. Every rank runs the same program, and tells itself from the others by its {@link #rank()}.
 *
 * <pre>{@code
 * try (World world = World.join()) {
 *     double total = world.allReduce(partial, Reduction.SUM);
 *     world.send(new double[] {1, 2, 3}, next);
 *     double[] halo = world.receive(double[].class, previous);
 * }
 * }</pre>
 */
@Hot(onFirstUse = true)
public final class World extends Communicator {
    /** Whether this one joined the job, and so must leave it. */
    private boolean joined;

    private World(boolean joined, @Nullable Serializer serializer) {
        super(Binding.of(MPI.COMM_WORLD), 0, serializer);
        this.joined = joined;
    }

    /**
     * Joins the job, together with all its other ranks. A program that no launcher has started is a job of one rank. Any
     * thread may use the result. If the process has joined already, by this call or by {@code MPI.Init}, it stays in the job
     * when this result is closed.
     */
    public static World join() {
        return open(null);
    }

    /** Like {@link #join()}, with a serializer of the application's for the objects that need one. */
    public static World join(Serializer serializer) {
        return open(Objects.requireNonNull(serializer, "serializer"));
    }

    private static synchronized World open(@Nullable Serializer serializer) {
        try {
            if (MPI.isFinalized()) {
                throw new CommunicationException(
                        "this process has left its job, and cannot join again; keep the first World open",
                        MPI.ERR_OTHER,
                        null);
            }
            boolean joins = !MPI.isInitialized();
            if (joins) {
                prepareHotCode();
                MPI.InitThread(new String[0], MPI.THREAD_MULTIPLE);
                if (Objects.requireNonNull(ProcessRuntime.current()).job().isFaultTolerant()) {
                    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
                }
            }
            return new World(joins, serializer);
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }

    /** The message path is compiled once the classes that it refers to are initialised, which is best done while Init waits. */
    private static void prepareHotCode() {
        ValueMessages.prepare();
        for (Class<?> type : List.of(
                ArrayTails.class,
                ValueBroadcast.class,
                Binding.class,
                NumberBuffers.class,
                NumberCollectives.class,
                ParcelCall.class,
                Parcels.class,
                Received.class,
                Reduction.class,
                Slice.class,
                Transfers.class)) {
            HotCode.prepare(type);
        }
    }

    /** Leaves the job, together with all its other ranks. */
    @Override
    public void close() {
        try {
            if (joined && !MPI.isFinalized()) {
                joined = false;
                MPI.Finalize();
            }
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }
}
