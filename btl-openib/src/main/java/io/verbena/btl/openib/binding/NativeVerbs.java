package io.verbena.btl.openib.binding;

import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import java.util.ArrayList;
import java.util.List;

/** The real RDMA stack. */
public final class NativeVerbs implements Verbs {
    /** Loads nothing yet. */
    public NativeVerbs() {}

    @Override
    public boolean enableForkSupport() {
        return Libraries.verbs().ibv_fork_init() == 0;
    }

    @Override
    public List<String> deviceNames() {
        Libraries.Ibverbs ibv = Libraries.verbs();
        List<String> names = new ArrayList<>();
        long list = ibv.ibv_get_device_list(0);
        if (list != 0) {
            for (long entry = list; Struct.i64(entry) != 0; entry += Long.BYTES) {
                names.add(ibv.ibv_get_device_name(Struct.i64(entry)));
            }
            ibv.ibv_free_device_list(list);
        }
        return names;
    }

    @Override
    public Device open(String name) {
        Libraries.Ibverbs ibv = Libraries.verbs();
        long list = Calls.made("ibv_get_device_list", ibv.ibv_get_device_list(0));
        try {
            for (long entry = list; Struct.i64(entry) != 0; entry += Long.BYTES) {
                if (ibv.ibv_get_device_name(Struct.i64(entry)).equals(name)) {
                    return new NativeDevice(name, Struct.i64(entry));
                }
            }
            throw new VerbsException("the device has gone", "Look in dmesg for the driver's reason.");
        } finally {
            ibv.ibv_free_device_list(list);
        }
    }

    @Override
    public ConnectionManager openConnectionManager() {
        return new NativeConnectionManager();
    }

    @Override
    public int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        return PathRecordQuery.serviceLevel(port, sourceLid, destinationLid, pkey, timeoutMillis);
    }
}
