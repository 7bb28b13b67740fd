package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Checks and starts the barrier and the collectives that move data from or to a root. */
final class RootedCalls extends CollectiveCalls {
    RootedCalls(CommHandle handle) {
        super(handle);
    }

    @Hot(apart = true)
    Request barrier(Mode mode) throws MPIException {
        Library library = Library.enter();
        try {
            if (movedPlainly(mode, Collective.BARRIER, null, 0, null, null, 0, null, 0)) {
                return FINISHED;
            }
            Call call = begin(Collective.BARRIER);

            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request bcast(Mode mode, @Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        Library library = Library.enter();
        try {
            if (movedPlainly(mode, Collective.BCAST, null, 0, null, buf, count, type, root)) {
                return FINISHED;
            }
            Call call = begin(Collective.BCAST);
            boolean isRoot = setRoot(call, root);
            if (isRoot || hasShare(root)) {
                call.receive().even(buf, isRoot ? Access.READ : Access.WRITE, 1, count, mapOf(type));
            }
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request gather(
            Mode mode,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Library library = Library.enter();
        try {
            if (movedPlainly(
                    mode, Collective.GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root)) {
                return FINISHED;
            }
            Call call = begin(Collective.GATHER);
            if (setRoot(call, root)) {
                call.receive().even(recvbuf, Access.WRITE, partners(), recvcount, mapOf(recvtype));
            }
            contribute(call, isInPlace(sendbuf) && !isOwn(root) ? recvbuf : sendbuf, sendcount, sendtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request gatherv(
            Mode mode,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(Collective.GATHERV);
            if (setRoot(call, root)) {
                list(call.receive(), recvbuf, Access.WRITE, partners(), counts, displs, recvtype);
            }
            contribute(call, sendbuf, sendcount, sendtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request scatter(
            Mode mode,
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Library library = Library.enter();
        try {
            if (movedPlainly(
                    mode, Collective.SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root)) {
                return FINISHED;
            }
            Call call = begin(Collective.SCATTER);
            if (setRoot(call, root)) {
                call.send().even(sendbuf, Access.READ, partners(), sendcount, mapOf(sendtype));
            }
            take(call, isInPlace(recvbuf) && !isOwn(root) ? sendbuf : recvbuf, recvcount, recvtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request scatterv(
            Mode mode,
            @Nullable Object sendbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(Collective.SCATTERV);
            if (setRoot(call, root)) {
                list(call.send(), sendbuf, Access.READ, partners(), counts, displs, sendtype);
            }
            take(call, recvbuf, recvcount, recvtype);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    @Cold
    private void contribute(Call call, @Nullable Object buffer, long count, Datatype type) {
        if (!hasShare(call.root())) {
            return;
        }
        if (isInPlace(buffer)) {
            call.sendFromBlock(ownRoot(call));
        } else {
            call.send().even(buffer, Access.READ, 1, count, mapOf(type));
        }
    }

    @Cold
    private void take(Call call, @Nullable Object buffer, long count, Datatype type) {
        if (!hasShare(call.root())) {
            return;
        }
        if (isInPlace(buffer)) {
            call.receiveInBlock(ownRoot(call));
        } else {
            call.receive().even(buffer, Access.WRITE, 1, count, mapOf(type));
        }
    }

    private int ownRoot(Call call) {
        if (!isOwn(call.root())) {
            throw new MpiError(
                    ErrorClass.ARG,
                    "only the root may call the form with one buffer and arrays of counts; the others call the one with a single count");
        }
        return call.root();
    }
}
