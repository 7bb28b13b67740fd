package io.verbena.runtime;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.comm.Recovery;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Operation;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The calls of user-level failure mitigation (ULFM) on one communicator. Call with the progress token held. */
public final class FaultCalls {
    private final MpiRuntime runtime;
    private final CommCore comm;

    FaultCalls(MpiRuntime runtime, CommCore comm) {
        this.runtime = runtime;
        this.comm = comm;
    }

    public void revoke() {
        recovery().revoke(comm);
    }

    public boolean isRevoked() {
        runtime.instance.engine().pollInPassing();
        return comm.isRevoked();
    }

    public ProcessGroup failed() {
        catchUp();
        return ProcessGroup.of(
                comm.failed().stream().mapToInt(Integer::intValue).toArray());
    }

    public int acknowledge(int count) {
        if (count < 0) {
            throw new MpiError(
                    ErrorClass.ARG, "the number of losses to acknowledge is " + count + ", and must not be negative");
        }
        catchUp();
        return comm.acknowledge(count);
    }

    /** A loss that has failed an operation must be among those that are known. */
    private void catchUp() {
        runtime.instance.engine().pollInPassing();
        Recovery recovery = comm.recovery();
        if (recovery != null) {
            recovery.awaitVerdicts();
        }
    }

    /** See {@link Recovery#startAgree}. */
    public Operation startAgree(int flag, IntConsumer result) {
        return recovery().startAgree(comm, flag, result);
    }

    /** See {@link Recovery#startShrink}. */
    public Operation startShrink(Consumer<@Nullable CommHandle> result) {
        return recovery()
                .startShrink(comm, made -> result.accept(made == null ? null : new CommHandle(runtime, made, null)));
    }

    private Recovery recovery() {
        Recovery recovery = comm.recovery();
        if (recovery == null) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the job is not fault-tolerant; start it with mpirun --with-ft ulfm");
        }
        return recovery;
    }
}
