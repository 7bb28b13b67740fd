package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.osc.Window;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What every call on a window needs, and the calls that synchronize. {@link Win} is built up from here. Public methods
 * must be neither final nor static, or reflection on {@code Win} could not call them.
 */
abstract class WinHandle {
    @SuppressWarnings("this-escape")
    final ErrorRoute errors = new ErrorRoute(this, Errhandler.FATAL);

    /** Null once freed. */
    @Nullable
    Window window;

    String name = "";

    /** The body of a call. It runs with the progress token held, and may throw {@link MpiError}. */
    interface Call<T extends @Nullable Object> {
        T run(Window window) throws MPIException;
    }

    final Window live() {
        Window live = window;
        if (live == null) {
            throw new MpiError(ErrorClass.WIN, "the window has been freed");
        }
        return live;
    }

    final MPIException raise(MpiError error) {
        return errors.raise(error);
    }

    final <T extends @Nullable Object> T call(Call<T> body) throws MPIException {
        Library library = Library.enter();
        try {
            return body.run(live());
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    final void run(Consumer<Window> body) throws MPIException {
        call(live -> {
            body.accept(live);
            return live;
        });
    }

    /**
     * Collective. Completes the accesses since the last fence, and opens an epoch in which all ranks may access all.
     *
     * @param assertion 0, or any of {@code MPI.MODE_NOPRECEDE}, {@code _NOPUT}, {@code _NOSTORE} and {@code _NOSUCCEED}
     */
    public void fence(int assertion) throws MPIException {
        run(live -> live.epochs().fence(assertion));
    }

    /** Exposes this rank's memory to a group of origins, until {@link #waitFor()} or {@link #test()}. */
    public void post(Group group, int assertion) throws MPIException {
        run(live -> live.epochs().post(Group.membersOf(group), assertion));
    }

    /** Opens an epoch for accesses to a group. The first access to a rank waits for that rank's {@link #post}. */
    public void start(Group group, int assertion) throws MPIException {
        run(live -> live.epochs().start(Group.membersOf(group), assertion));
    }

    /** Completes the accesses since {@link #start}, and ends its epoch. */
    public void complete() throws MPIException {
        run(live -> live.epochs().complete());
    }

    /** Waits until all origins of the last {@link #post} have called {@link #complete()}. */
    public void waitFor() throws MPIException {
        call(live -> live.epochs().endExposure(true));
    }

    /** Like {@link #waitFor()}, but returns false at once if some have not. */
    public boolean test() throws MPIException {
        return call(live -> live.epochs().endExposure(false));
    }

    /**
     * Waits for a lock on one rank's memory, and opens an epoch for accesses to it. That rank need not call MPI.
     *
     * @param lockType {@code MPI.LOCK_EXCLUSIVE} or {@code MPI.LOCK_SHARED}
     * @param assertion 0, or {@code MPI.MODE_NOCHECK} if nobody competes for the lock
     */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        run(live -> live.epochs().lock(lockType, rank, assertion));
    }

    /** Completes the accesses to a rank, and gives up the lock on it. */
    public void unlock(int rank) throws MPIException {
        run(live -> live.epochs().unlock(rank));
    }

    /** Takes a shared lock on every rank. Not collective. */
    public void lockAll(int assertion) throws MPIException {
        run(live -> live.epochs().lockAll(assertion));
    }

    /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        run(live -> live.epochs().unlockAll());
    }

    /** Completes the accesses to a locked rank, here and there. */
    public void flush(int rank) throws MPIException {
        flush(rank, true);
    }

    /** Completes the accesses to a locked rank here, so that their buffers may be used again. */
    public void flushLocal(int rank) throws MPIException {
        flush(rank, false);
    }

    /** Like {@link #flush(int)}, for all ranks. */
    public void flushAll() throws MPIException {
        run(live -> live.epochs().flushAll(true));
    }

    /** Like {@link #flushLocal}, for all ranks. */
    public void flushLocalAll() throws MPIException {
        run(live -> live.epochs().flushAll(false));
    }

    /** Orders this thread's own loads and stores of window memory with other ranks' accesses. */
    public void sync() throws MPIException {
        run(live -> live.epochs().sync());
    }

    private void flush(int rank, boolean remotely) throws MPIException {
        Library library = Library.enter();
        try {
            live().epochs().flush(rank, remotely);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Names the window. */
    @Override
    public String toString() {
        return name.isEmpty() ? "an unnamed window" : "window " + name;
    }
}
