package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.RdmaCore.ibv;

import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PathRecord;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import java.util.ArrayList;
import java.util.List;

/** The real RDMA stack. */
public final class NativeVerbs implements Verbs {
    /** The file that holds the verbs. */
    public static final String LIBRARY = "libibverbs.so.1";

    /** Loads nothing yet. */
    public NativeVerbs() {}

    @Override
    public boolean enableForkSupport() {
        return (int) ibv().call("ibv_fork_init") == 0;
    }

    @Override
    public List<String> deviceNames() {
        List<String> names = new ArrayList<>();
        long list = ibv().call("ibv_get_device_list", 0);
        if (list != 0) {
            for (long entry = list; VerbsStructs.i64(entry) != 0; entry += Long.BYTES) {
                names.add(ibv().string("ibv_get_device_name", VerbsStructs.i64(entry)));
            }
            ibv().call("ibv_free_device_list", list);
        }
        return names;
    }

    @Override
    public Device open(String name) {
        long list = RdmaCore.create(ibv(), "ibv_get_device_list", 0);
        try {
            for (long entry = list; VerbsStructs.i64(entry) != 0; entry += Long.BYTES) {
                if (ibv().string("ibv_get_device_name", VerbsStructs.i64(entry)).equals(name)) {
                    return new NativeDevice(name, VerbsStructs.i64(entry));
                }
            }
            throw new VerbsException("the device has gone", "Look in dmesg for the driver's reason.");
        } finally {
            ibv().call("ibv_free_device_list", list);
        }
    }

    @Override
    public ConnectionManager openConnectionManager() {
        return new NativeConnectionManager();
    }

    @Override
    public boolean canQueryByLid(PortInfo port) {
        return PathRecordQuery.isAllowed(port);
    }

    @Override
    public int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        return PathRecordQuery.serviceLevel(port, sourceLid, destinationLid, pkey, timeoutMillis);
    }

    @Override
    public PathRecord queryPath(PortInfo.Gid source, PortInfo.Gid destination, int pkey, int timeoutMillis) {
        return RouteQuery.resolve(
                RouteQuery.sockaddr(source, pkey), RouteQuery.sockaddr(destination, pkey), timeoutMillis);
    }
}
