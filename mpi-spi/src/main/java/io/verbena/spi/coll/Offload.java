package io.verbena.spi.coll;

import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.util.function.BooleanSupplier;

/**
 * A library that carries out collectives among the ranks of one job. It is a service, of which each rank makes one, and
 * only if the user asks. It sees addresses and primitive elements: choosing the calls, staging and failures are the
 * runtime's. Call with the progress token held. A fault is a {@link VerbenaException}.
 */
public interface Offload {
    /** How the library's processes meet, before it has a network of its own. */
    interface Rendezvous {
        /**
         * Starts to gather as many bytes from each rank of the job. One runs at a time.
         *
         * @return what drives it, and says whether {@code all} has been filled
         */
        BooleanSupplier allgather(byte[] own, byte[] all);
    }

    /**
     * Loads the library. It involves no other rank, and after a fault nothing is left to close.
     *
     * @param folder where the library is; empty for the system's search
     * @param layers the library's own list of the parts to use; empty for its default
     * @return its name and version
     */
    String load(ProcessContext process, String folder, String layers);

    /** Collective over the job, and blocks. The rendezvous stays in use until {@link #close} returns. */
    void connect(ProcessContext process, Rendezvous rendezvous);

    /**
     * Starts to make a team. Every member calls, and may be kept waiting until all have.
     *
     * @param id from 1 to {@link OffloadTeam#MAX_ID}: the same on all members, and that of no other team of theirs
     * @param members their ranks in the job
     * @param own this process's index in {@code members}
     */
    OffloadTeam createTeam(int id, int[] members, int own);

    /** Gives one request or more a turn. It neither blocks nor calls back, and may end the job. */
    void progress();

    /** Collective once connected. Every team must have been closed. */
    void close();
}
