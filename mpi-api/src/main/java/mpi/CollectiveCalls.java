package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** What the collectives of one communicator share in checking their arguments and starting. */
abstract class CollectiveCalls {
    /** Stands for the buffer that a call in place leaves out. */
    static final Object IN_PLACE = Collectives.IN_PLACE;

    /** What a blocking call gives back, to be ignored. */
    static final Request FINISHED = new Request(null, null, null);

    /** Whether a call waits for its end. */
    @Hot
    enum Mode {
        BLOCKING,
        STARTED
    }

    final CommHandle handle;

    CollectiveCalls(CommHandle handle) {
        this.handle = handle;
    }

    /** A call that is refused holds nothing yet, and is left to the collector. */
    @Cold
    final Call begin(Collective kind) {
        return handle.collectives().newCall(kind);
    }

    @Cold
    final Request finish(Mode mode, Call call) {
        Collectives collectives = handle.collectives();
        if (mode == Mode.STARTED) {
            collectives.start(call);
            return new Request(call, call, handle.errors);
        }
        collectives.run(call);
        return FINISHED;
    }

    /** Tries a call that moves equal blocks as a plain one. A type that does not matter on this rank may be anything. */
    @Hot(apart = true)
    final boolean movedPlainly(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            @Nullable Datatype recvtype,
            int root) {
        return mode == Mode.BLOCKING
                && handle.collectives()
                        .tryPlain(
                                kind,
                                sendbuf,
                                Datatype.plainBlockBytes(sendtype, sendcount),
                                Datatype.primitives(sendtype),
                                recvbuf,
                                Datatype.plainBlockBytes(recvtype, recvcount),
                                Datatype.primitives(recvtype),
                                root,
                                TypeMap.BYTE,
                                null);
    }

    /** The number of ranks that blocks come from and go to. */
    @Cold
    final int partners() {
        return handle.live().remote().group().size();
    }

    /** Checks the root, and returns whether this process is it. */
    @Cold
    final boolean setRoot(Call call, int root) {
        boolean inter = handle.live().isInter();
        if ((root < 0 || root >= partners()) && !(inter && (root == Call.ROOT || root == Call.PROC_NULL))) {
            throw new MpiError(
                    ErrorClass.ROOT,
                    "root " + root + " is not in 0.." + (partners() - 1)
                            + (inter ? ", and not MPI.ROOT or MPI.PROC_NULL" : ""));
        }
        call.setRoot(root);
        return root == Call.ROOT || isOwn(root);
    }

    /** Whether the root is this process, and so both sends and receives. */
    final boolean isOwn(int root) {
        return !handle.live().isInter() && root == handle.live().rank();
    }

    /** Whether this process has a block of its own, which those on the root's side of an intercommunicator have not. */
    static boolean hasShare(int root) {
        return root >= 0;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isInPlace(@Nullable Object buffer) {
        return buffer == IN_PLACE;
    }

    final void checkInPlace() {
        if (handle.live().isInter()) {
            throw new MpiError(ErrorClass.ARG, "an intercommunicator has no calls in place; pass two buffers");
        }
    }

    static TypeMap mapOf(@Nullable Datatype type) {
        return Datatype.mapOf(type);
    }

    /** Describes blocks whose displacements count extents. */
    static void list(
            Operand operand,
            @Nullable Object buffer,
            Access access,
            int blocks,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype type) {
        TypeMap map = mapOf(type);
        int[] sizes = checkLength(counts, blocks, "counts");
        int[] starts = checkLength(displs, blocks, "displacements");
        operand.listed(buffer, access);
        for (int i = 0; i < blocks; i++) {
            operand.addBlock(Operand.product(starts[i], map.extent()), sizes[i], map);
        }
    }

    static int[] checkLength(int @Nullable [] values, int blocks, String what) {
        if (values == null) {
            throw new MpiError(ErrorClass.ARG, "this rank needs an array of " + what + ", and passed none");
        }
        checkLength(values.length, blocks, what);
        return values;
    }

    static void checkLength(int length, int blocks, String what) {
        if (length < blocks) {
            throw new MpiError(ErrorClass.ARG, "there are " + length + " " + what + " for " + blocks + " blocks");
        }
    }
}
