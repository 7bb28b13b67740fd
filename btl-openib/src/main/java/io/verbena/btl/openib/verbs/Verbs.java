package io.verbena.btl.openib.verbs;

import java.util.List;

/** This host's RDMA stack. A call that fails throws {@link VerbsException}, unless it says otherwise. */
public interface Verbs {
    /** Keeps registered pages in place when this process forks. Call before registering any; false if it cannot. */
    boolean enableForkSupport();

    List<String> deviceNames();

    Device open(String name);

    /** Loads rdmacm. */
    ConnectionManager openConnectionManager();

    /** Whether this user may call {@link #queryServiceLevel} for a port. Most sites let only root. */
    boolean canQueryByLid(PortInfo port);

    /**
     * Asks the subnet administrator for the service level between two LIDs, and waits for the answer.
     *
     * @param pkey the partition, or 0 for any
     */
    int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis);

    /** Has the kernel ask for the way between two GIDs, as any user may, and waits for the answer. */
    PathRecord queryPath(PortInfo.Gid source, PortInfo.Gid destination, int pkey, int timeoutMillis);
}
