package io.verbena.coll.ucc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.coll.Offload;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The callbacks of a {@code ucc_oob_coll_t}, by which UCC gathers addresses as it opens and keeps step as it closes. */
final class UccBootstrap {
    /** There is one request at a time, so its handle need only not be null. */
    private static final long REQUEST = 1;

    private final Offload.Rendezvous rendezvous;
    private final int size;
    private @Nullable BooleanSupplier gathered;
    private byte[] all = {};
    private long target;

    /** Thrown inside a callback, it would stop the JVM. */
    private @Nullable Throwable thrown;

    UccBootstrap(Offload.Rendezvous rendezvous, int size) {
        this.rendezvous = rendezvous;
        this.size = size;
    }

    /** Fills in a {@code ucc_context_params_t}. */
    void describe(MemorySegment parameters, int rank) {
        MethodHandles.Lookup here = MethodHandles.lookup();
        Class<?> word = long.class;
        parameters.set(JAVA_LONG, UccAbi.UCC_CONTEXT_PARAMS__MASK, UccAbi.UCC_CONTEXT_PARAM_FIELD_OOB);
        parameters.set(
                JAVA_LONG,
                UccAbi.UCC_CONTEXT_PARAMS__OOB__ALLGATHER,
                NativeCall.callback(here, this, "onAllgather", int.class, word, word, word, word, word));
        parameters.set(
                JAVA_LONG,
                UccAbi.UCC_CONTEXT_PARAMS__OOB__REQ_TEST,
                NativeCall.callback(here, this, "onTest", int.class, word));
        parameters.set(
                JAVA_LONG,
                UccAbi.UCC_CONTEXT_PARAMS__OOB__REQ_FREE,
                NativeCall.callback(here, this, "onFree", int.class, word));
        parameters.set(JAVA_INT, UccAbi.UCC_CONTEXT_PARAMS__OOB__N_OOB_EPS, size);
        parameters.set(JAVA_INT, UccAbi.UCC_CONTEXT_PARAMS__OOB__OOB_EP, rank);
    }

    int onAllgather(long source, long target, long bytes, long info, long request) {
        try {
            this.target = target;
            all = new byte[Math.toIntExact(bytes * size)];
            gathered = rendezvous.allgather(RawMemory.ALL.asSlice(source, bytes).toArray(JAVA_BYTE), all);
            RawMemory.putLong(request, REQUEST);
            return UccAbi.UCC_OK;
        } catch (RuntimeException | Error e) {
            thrown = e;
            return UccAbi.UCC_ERR_NO_MESSAGE;
        }
    }

    int onTest(long request) {
        try {
            if (!Objects.requireNonNull(gathered).getAsBoolean()) {
                return UccAbi.UCC_INPROGRESS;
            }
            MemorySegment.copy(all, 0, RawMemory.ALL, JAVA_BYTE, target, all.length);
            return UccAbi.UCC_OK;
        } catch (RuntimeException | Error e) {
            thrown = e;
            return UccAbi.UCC_ERR_NO_MESSAGE;
        }
    }

    int onFree(long request) {
        gathered = null;
        all = new byte[0];
        return UccAbi.UCC_OK;
    }

    /** Throws what a callback could not. */
    void rethrow() {
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
