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

    /**
     * Asks the subnet administrator for the service level of a path from this port, and waits for the answer.
     *
     * @param pkey the partition, or 0 for any
     */
    int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis);
}
