package io.verbena.platform.wireup;

import io.verbena.platform.report.RankReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The link to whoever started this process: mpirun's daemon, srun, Hydra, or nobody. Any thread may call, and
 * {@link #get}, {@link #abort} and {@link #warn} also while another thread is in {@link #fence}.
 */
public interface WireUp {
    /** The launcher's name for the job. */
    String jobName();

    int rank();

    int size();

    /** Which part of an MPMD command line this rank came from. */
    int appNumber();

    /** How many processes could usefully run, this job's included. */
    int universeSize();

    /** The number of the host that a rank runs on. Hosts are numbered from 0 without gaps. */
    int hostOf(int rank);

    /** Stores a value of any length under a short key of letters, digits and underscores. */
    void put(String key, byte[] value);

    /** Waits for every rank; what they have put can then be read. May be called many times. */
    void fence();

    /** Reads what a rank put before a fence. Stays possible until {@link #finish()}. */
    byte[] get(int rank, String key);

    /** Stores a value under a key of the whole job, which any number of ranks may do before a fence. One of the values is kept, or its start. */
    void raise(String key, byte[] value);

    /** A value that some rank has {@linkplain #raise raised}, or null if none has. It costs one {@link #get}, but under PMIx the first call costs one for each rank. */
    byte @Nullable [] raised(String key);

    /** Asks mpirun for a service, and waits for the answer. Returns null if another launcher started this process. */
    default @Nullable List<String> ask(LauncherService service, List<String> arguments) {
        return null;
    }

    /** Passes a report to mpirun, also during a fence. Returns false if another launcher started this process. */
    @SuppressWarnings("exports") // Only our own wire-up has an mpirun to report to.
    default boolean report(RankReport report) {
        return false;
    }

    /** Whether the launcher ends the other ranks when one dies, or exits without Finalize. The same in every rank. */
    default boolean endsJobWhenARankDies() {
        return true;
    }

    /** Sees to it that the job ends if this process is killed before {@link #finish}, where the launcher would not. */
    default void endJobIfKilled() {}

    /** Shows a warning. Where the launcher is ours, the same text from many ranks is shown once. */
    void warn(String message);

    /** Has the launcher end the whole job with this exit status and message. If it returns, the caller ends this process. */
    void abort(int status, String message);

    /** Whether the launcher can let the job outlive a rank, and passes {@link FaultNotice}s on. */
    default boolean outlivesRanks() {
        return false;
    }

    /** Call only if {@link #outlivesRanks()}. */
    default void announce(FaultNotice notice) {
        throw new UnsupportedOperationException();
    }

    /** Like {@link #abort}, but a job that is to outlive its ranks loses only this one. */
    default void abortAlone(int status, String message) {
        abort(status, message);
    }

    /** Says that this rank has finalized, so that its exit is no failure. */
    void finish();
}
