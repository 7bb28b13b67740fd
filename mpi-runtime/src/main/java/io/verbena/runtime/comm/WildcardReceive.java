package io.verbena.runtime.comm;

import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import org.jspecify.annotations.Nullable;

/**
 * A receive from any source, in a fault-tolerant job. While its communicator has a loss that is not acknowledged, it fails;
 * but one that a request holds only seems done, as {@link Outcome#PROC_FAILED_PENDING}, and stays posted.
 */
public final class WildcardReceive extends Operation implements Operation.Listener {
    private final CommCore comm;

    /** Null once it has ended. */
    private @Nullable Operation posted;

    private Mode mode = Mode.FAILS;
    private boolean failing;

    private enum Mode {
        FAILS,
        PENDS,
        WAITS
    }

    WildcardReceive(CommCore comm, Operation receive) {
        this.comm = comm;
        posted = receive;
        Purpose purpose = receive.purpose();
        madeFor(purpose.kind(), purpose.context(), purpose.rank(), purpose.tag());
        comm.wildcards().add(this);
        receive.whenDone(this);
        receive.release();
    }

    /** Says that a request holds it, whose user can be told and then wait again. */
    public void keepPosted() {
        mode = Mode.PENDS;
        review();
    }

    /** Says that nobody is left to tell. */
    public void detach() {
        mode = Mode.WAITS;
        review();
    }

    boolean failsWithALoss() {
        return mode == Mode.FAILS;
    }

    /** Call when the communicator's losses, or those that are acknowledged, have changed. */
    void review() {
        Operation receive = posted;
        if (receive == null) {
            return;
        }
        boolean doubtful = comm.outlookFor(Pml.ANY) == Outcome.PROC_FAILED;
        if (doubtful && mode == Mode.FAILS) {
            failing = true;
            receive.cancel();
        } else if (doubtful && mode == Mode.PENDS && !isDone()) {
            setStatus(Pml.ANY, Pml.ANY, 0);
            complete(Outcome.PROC_FAILED_PENDING);
        } else if (isDone() && (!doubtful || mode == Mode.WAITS)) {
            renew();
        }
    }

    @Override
    public void cancel() {
        if (posted != null) {
            Operation receive = posted;
            detach();
            receive.cancel();
        }
    }

    @Override
    public void onDone(Operation receive) {
        posted = null;
        comm.wildcards().remove(this);
        setStatus(receive.source(), receive.tag(), receive.bytes());
        complete(failing && receive.outcome() == Outcome.CANCELLED ? Outcome.PROC_FAILED : receive.outcome());
    }
}
