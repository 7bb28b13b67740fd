package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.select.Pkeys;
import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.PathRecord;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.util.HashMap;
import java.util.Map;

/** Works out the route and the attributes of a path's connections, from the settings and the two ports' cards. */
public final class PathResolver {
    private static final int PACKET_NUMBER_BITS = 0xff_ffff;

    private final Settings settings;
    private final Peer self;
    private final Verbs verbs;
    private final ReceiveQueues queues;

    /** The subnet administrator's answers, by port and pair of LIDs. */
    private final Map<String, Integer> serviceLevels = new HashMap<>();

    /** And those by port and GID. */
    private final Map<String, PathRecord> records = new HashMap<>();

    public PathResolver(ProcessContext context, Verbs verbs, ReceiveQueues queues) {
        settings = context.settings();
        self = context.self();
        this.verbs = verbs;
        this.queues = queues;
    }

    public AddressVector route(PortPair portPair) {
        PathRecord routed = portPair.isRouted() ? pathRecord(portPair) : null;
        boolean global = !portPair.isInfiniband()
                || portPair.own().needsGlobalRoute()
                || portPair.remote().needsGlobalRoute();
        return new AddressVector(
                portPair.local().info().number(),
                portPair.local().gid(),
                portPair.remote().gid(),
                portPair.sourceLidOffset(),
                routed == null ? portPair.destinationLid() : routed.destinationLid(),
                routed == null ? serviceLevel(portPair) : routed.serviceLevel(),
                routed != null ? routed.global() : global ? AddressVector.GlobalRoute.PLAIN : null);
    }

    /** Credits keep a per-peer queue from running dry, so a retry there could only hide a fault. */
    public QueuePair.Reliability reliability(PortPair portPair, int queue) {
        int mtu = Math.min(portPair.own().mtu(), portPair.remote().mtu());
        return new QueuePair.Reliability(
                portPair.isRouted() ? Math.min(mtu, pathRecord(portPair).mtu()) : mtu,
                settings.get(PortParams.TIMEOUT),
                settings.get(PortParams.RETRY_COUNT),
                queues.queues().get(queue) instanceof QueueSpec.Shared ? settings.get(PortParams.RNR_RETRY) : 0,
                settings.get(PortParams.MIN_RNR_TIMER),
                Math.min(portPair.own().readDepth(), portPair.remote().readDepth()));
    }

    /** Differs from job to job, so that a late packet for a reused queue pair number is out of sequence. */
    public int firstPacket(PortPair portPair) {
        return (int) (self.job().id() + portPair.peer().job().id()) & PACKET_NUMBER_BITS;
    }

    /** For rdmacm, whose routes come with the administrator's service level, which stands unless the user has asked for another. */
    int chosenServiceLevel(PortPair portPair) {
        return !asksAdministrator(portPair) && settings.isSet(PortParams.SERVICE_LEVEL) ? serviceLevel(portPair) : -1;
    }

    private boolean asksAdministrator(PortPair portPair) {
        return portPair.isInfiniband() && settings.get(PortParams.PATH_RECORD_SERVICE_LEVEL) > 0;
    }

    private int serviceLevel(PortPair portPair) {
        if (!asksAdministrator(portPair)) {
            return settings.get(PortParams.SERVICE_LEVEL);
        }
        int source = portPair.own().lid() + portPair.sourceLidOffset();
        String path = "from LID " + source + " of " + portPair.own().name() + " to LID " + portPair.destinationLid();
        Integer level = serviceLevels.get(path);
        if (level == null) {
            PortInfo port = portPair.local().info();
            try {
                level = verbs.canQueryByLid(port)
                        ? verbs.queryServiceLevel(
                                port,
                                source,
                                portPair.destinationLid(),
                                portPair.own().pkey() | Pkeys.FULL_MEMBER,
                                settings.get(PortParams.PATH_RECORD_TIMEOUT))
                        : queryPath(portPair).serviceLevel();
            } catch (VerbsException e) {
                throw unanswered(
                        "the service level of the path " + path + ",",
                        portPair,
                        e,
                        " If the fabric is no torus, set " + PortParams.PATH_RECORD_SERVICE_LEVEL + " to 0.");
            }
            serviceLevels.put(path, level);
        }
        return level;
    }

    private PathRecord pathRecord(PortPair portPair) {
        try {
            return queryPath(portPair);
        } catch (VerbsException e) {
            throw unanswered(
                    "the route",
                    portPair,
                    e,
                    " The ports are on different subnets: if no router joins them, unset "
                            + PortParams.ALLOW_DIFFERENT_SUBNETS + ".");
        }
    }

    private PathRecord queryPath(PortPair portPair) {
        String key = portPair.own().name() + " " + portPair.remote().gid().prefix() + " "
                + portPair.remote().gid().id();
        PathRecord path = records.get(key);
        if (path == null) {
            path = verbs.queryPath(
                    portPair.own().gid(),
                    portPair.remote().gid(),
                    portPair.own().pkey(),
                    settings.get(PortParams.PATH_RECORD_TIMEOUT));
            records.put(key, path);
        }
        return path;
    }

    /** Not a {@link VerbsException}, which would have every other path wait for the same administrator. */
    private VerbenaException unanswered(String question, PortPair portPair, VerbsException cause, String advice) {
        return new VerbenaException(
                "btl openib could not get " + question + " between " + portPair.describe(self) + ": " + cause.what()
                        + ".",
                cause.fix() + advice);
    }
}
