package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.ArrayTails;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.EagerSends;
import io.verbena.spi.pml.Pml;
import java.lang.reflect.Array;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The runtime that {@link MPI#Init} makes, and the way into it and out. As the outermost layer, it ends the JVM with the job. */
@Hot
final class Calls implements IntConsumer {
    static final int UNDEFINED = -1;
    static final int ANY = -2;

    /** What MPJ Express gives for the neighbour beyond a grid's edge, so both ways of testing for that work. */
    static final int PROC_NULL = -1;

    /** Null before Init and after Finalize. Not volatile: a thread that calls MPI has been told that Init is over. */
    private static @Nullable MpiRuntime current;

    @SuppressWarnings("NullAway.Init")
    static EagerSends eagerSends;

    static volatile boolean errorsAreFatal;
    private static boolean started;

    /** With the heap full, not even the first use of a class succeeds. */
    private final Runtime jvm = Runtime.getRuntime();

    private Calls() {}

    static synchronized MpiRuntime start() {
        if (started) {
            throw new MPIException(
                    current != null ? "MPI is initialized already" : "MPI cannot be initialized again after Finalize");
        }
        started = true;
        // The message path is compiled once the classes that it refers to are initialised, which is best done while
        // Init waits.
        HotCode.prepare(ArrayTails.class);
        HotCode.prepare(EagerSends.class);
        MpiRuntime runtime = MpiRuntime.ofProcess(new Calls());
        eagerSends = runtime.eagerSends();
        current = runtime;
        return runtime;
    }

    static void forget() {
        current = null;
    }

    static boolean isRunning() {
        return current != null;
    }

    @Inline
    static MpiRuntime get() {
        MpiRuntime runtime = current;
        if (runtime == null) {
            throw notRunning();
        }
        return runtime;
    }

    /** Takes the progress token; the caller gives it back with {@link MpiRuntime#exit}. */
    @Inline
    static MpiRuntime enter() {
        MpiRuntime runtime = get();
        runtime.enter();
        return runtime;
    }

    /** A call that is not on a message's path. */
    static <T extends @Nullable Object> T call(Function<MpiRuntime, T> body) {
        MpiRuntime runtime = enter();
        try {
            return body.apply(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** A call that needs no runtime, and so may come before Init. */
    static <T> T compute(Supplier<T> body) {
        try {
            return body.get();
        } catch (MpiError e) {
            throw raise(e);
        } catch (ArithmeticException e) {
            throw raise(new MpiError(ErrorClass.ARG, "the result is larger than any array", e));
        }
    }

    @Cold
    static MPIException raise(MpiError error) {
        MPIException exception = new MPIException(error.getMessage());
        exception.initCause(error.getCause());
        if (errorsAreFatal && current != null && !error.isInterruption()) {
            throw current.abort(
                    error.errorClass().code(),
                    "a handle",
                    exception,
                    "Mend the call, or catch MPIException after MPI.Errorhandler_set(MPI.ERRORS_RETURN).");
        }
        return exception;
    }

    @Inline
    static <T> T given(@Nullable T argument, String what) {
        if (argument == null) {
            throw missing(what);
        }
        return argument;
    }

    /** Turns a destination into the runtime's. */
    @Inline
    static int dest(int rank) {
        return rank >= 0 ? rank : special(rank, false);
    }

    /** Turns a source into the runtime's. */
    @Inline
    static int source(int rank) {
        return rank >= 0 ? rank : rank == ANY ? Pml.ANY : special(rank, true);
    }

    /** Turns a rank of the runtime's into the application's. Both {@code PROC_NULL} and {@code UNDEFINED} are -1. */
    @Inline
    static int rankOf(int rank) {
        return Math.max(rank, UNDEFINED);
    }

    /** The part of an array that starts at an offset. */
    @Inline
    static @Nullable Object at(@Nullable Object buffer, int offset) {
        if (offset == 0 || buffer == null) {
            return buffer;
        }
        Object tail = ArrayTails.of(buffer, offset);
        return tail != null ? tail : badOffset(buffer, offset);
    }

    @Cold
    private static Object badOffset(Object buffer, int offset) {
        throw new MpiError(
                ErrorClass.BUFFER,
                buffer.getClass().isArray() && !(buffer instanceof Object[])
                        ? "the offset is " + offset + ", but the array has " + Array.getLength(buffer) + " elements"
                        : "a " + buffer.getClass().getTypeName()
                                + " is no array of primitives; an array of objects or of arrays needs MPI.OBJECT");
    }

    @Hot
    private static int special(int rank, boolean receiving) {
        if (rank != PROC_NULL) {
            throw new MpiError(
                    ErrorClass.RANK,
                    rank == ANY && !receiving ? "MPI.ANY_SOURCE is only for receives" : "there is no rank " + rank);
        }
        return CommCore.PROC_NULL;
    }

    @Cold
    private static MpiError missing(String what) {
        return new MpiError(ErrorClass.ARG, what + " is null");
    }

    @Cold
    private static MPIException notRunning() {
        return new MPIException(
                started
                        ? "MPI has been finalized, and cannot be used again"
                        : "MPI is not initialized; call MPI.Init first");
    }

    @Override
    public void accept(int status) {
        jvm.halt(status);
    }
}
