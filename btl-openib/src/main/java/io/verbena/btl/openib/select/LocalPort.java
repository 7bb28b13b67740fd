package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.ConnectMethod;
import io.verbena.btl.openib.config.DeviceDefaults;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A port that this rank uses, and how.
 *
 * @param ip the address for rdmacm, if the port has one
 * @param lids how many of its LIDs are used
 * @param modules how many modules it has; module {@code m} sends from LID {@code m % lids}
 */
public record LocalPort(
        Device device,
        DeviceDefaults defaults,
        PortInfo info,
        PortInfo.Gid gid,
        long subnet,
        @Nullable InetAddress ip,
        ConnectMethod method,
        int pkeyIndex,
        int lids,
        int modules) {

    /** The subnet prefix of a port that no administrator has given another. */
    static final long FACTORY_PREFIX = 0xfe80_0000_0000_0000L;

    /** A module's weight in a stripe: the most specific setting for it, where a port's is shared among its modules. */
    public long bandwidth(Settings settings, int module) {
        Param<Long> ofLid =
                PortParams.BANDWIDTH.member(info.name() + ":" + (info.lids().base() + module % lids));
        if (settings.get(ofLid) > 0) {
            return Math.max(1, settings.get(ofLid) / Math.ceilDiv(modules, lids));
        }
        long ofPort = info.bandwidth();
        for (Param<Long> param : List.of(
                PortParams.BANDWIDTH,
                PortParams.BANDWIDTH.member(info.device()),
                PortParams.BANDWIDTH.member(info.name()))) {
            ofPort = settings.get(param) > 0 ? settings.get(param) : ofPort;
        }
        return Math.max(1, ofPort / modules);
    }

    public int pkey() {
        return info.pkeys().isEmpty() ? Pkeys.DEFAULT : info.pkeys().get(pkeyIndex);
    }

    /** The smallest reliable queue pair, for one that will carry nothing. */
    public QueuePair createSpareQueuePair(CompletionQueue completions) {
        return device.createQueuePair(
                new QueuePair.InitAttributes(info.number(), pkeyIndex, completions, null, 1, 1, 0));
    }

    LocalPort withModules(int count) {
        return new LocalPort(device, defaults, info, gid, subnet, ip, method, pkeyIndex, Math.min(lids, count), count);
    }
}
