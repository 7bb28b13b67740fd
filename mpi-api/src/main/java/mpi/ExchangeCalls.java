package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Neighbors;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.VirtualTopology;
import org.jspecify.annotations.Nullable;

/** Checks and starts the collectives among all ranks, or all neighbours, that only move data. */
final class ExchangeCalls extends CollectiveCalls {
    private @Nullable Neighbors neighbors;

    ExchangeCalls(CommHandle handle) {
        super(handle);
    }

    Request allGather(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        Library library = Library.enter();
        try {
            if (kind == Collective.ALLGATHER
                    && movedPlainly(mode, kind, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0)) {
                return FINISHED;
            }
            Call call = begin(kind);
            call.receive().even(recvbuf, Access.WRITE, sources(call), recvcount, mapOf(recvtype));
            contribute(call, sendbuf, sendcount, sendtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request allGatherv(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] counts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(kind);
            list(call.receive(), recvbuf, Access.WRITE, sources(call), counts, displs, recvtype);
            contribute(call, sendbuf, sendcount, sendtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request allToAll(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        Library library = Library.enter();
        try {
            if (kind == Collective.ALLTOALL
                    && movedPlainly(mode, kind, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0)) {
                return FINISHED;
            }
            Call call = begin(kind);
            call.receive().even(recvbuf, Access.WRITE, sources(call), recvcount, mapOf(recvtype));
            call.send().even(sendbuf, Access.READ, destinations(call), sendcount, mapOf(sendtype));
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request allToAllv(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(kind);
            list(call.receive(), recvbuf, Access.WRITE, sources(call), recvcounts, rdispls, recvtype);
            list(call.send(), sendbuf, Access.READ, destinations(call), sendcounts, sdispls, sendtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request allToAllw(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(kind);
            listTyped(call.receive(), recvbuf, Access.WRITE, sources(call), recvcounts, rdispls, recvtypes);
            listTyped(call.send(), sendbuf, Access.READ, destinations(call), sendcounts, sdispls, sendtypes);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    @Cold
    private int sources(Call call) {
        return isAmongNeighbors(call) ? neighbors(call).sources().length : partners();
    }

    private int destinations(Call call) {
        return isAmongNeighbors(call) ? neighbors(call).destinations().length : partners();
    }

    private static boolean isAmongNeighbors(Call call) {
        return call.kind() == Collective.NEIGHBOR_ALLGATHER || call.kind() == Collective.NEIGHBOR_ALLTOALL;
    }

    private Neighbors neighbors(Call call) {
        if (neighbors == null) {
            VirtualTopology topology = handle.topology;
            if (topology == null) {
                throw new MpiError(ErrorClass.TOPOLOGY, "the communicator has no topology, and so no neighbours");
            }
            int rank = handle.live().rank();
            neighbors = new Neighbors(
                    topology.sources(rank), topology.destinations(rank), topology instanceof CartTopology);
        }
        call.setNeighbors(neighbors);
        return neighbors;
    }

    @Cold
    private void contribute(Call call, @Nullable Object buffer, long count, Datatype type) {
        if (isInPlace(buffer)) {
            checkInPlace();
            call.sendFromBlock(handle.live().rank());
        } else {
            call.send().even(buffer, Access.READ, 1, count, mapOf(type));
        }
    }

    private static void listTyped(
            Operand operand,
            @Nullable Object buffer,
            Access access,
            int blocks,
            int[] counts,
            int[] displs,
            Datatype[] types) {
        checkLength(counts, blocks, "counts");
        checkLength(displs, blocks, "displacements");
        checkLength(Arguments.given(types, "the array of datatypes").length, blocks, "datatypes");
        operand.listed(buffer, access);
        for (int i = 0; i < blocks; i++) {
            operand.addBlock(displs[i], counts[i], mapOf(types[i]));
        }
    }
}
