package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.verbs.AddressVector;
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
    private static final int FULL_MEMBER = 0x8000;

    private final Settings settings;
    private final Peer self;
    private final Verbs verbs;
    private final ReceiveQueues queues;

    /** The subnet administrator's answers, by port and pair of LIDs. */
    private final Map<String, Integer> serviceLevels = new HashMap<>();

    public PathResolver(ProcessContext context, Verbs verbs, ReceiveQueues queues) {
        settings = context.settings();
        self = context.self();
        this.verbs = verbs;
        this.queues = queues;
    }

    AddressVector route(PortPair portPair) {
        return new AddressVector(
                portPair.local().info().number(),
                portPair.local().gid(),
                portPair.remote().gid(),
                portPair.sourceLidOffset(),
                portPair.destinationLid(),
                serviceLevel(portPair));
    }

    /** Credits keep a per-peer queue from running dry, so a retry there could only hide a fault. */
    QueuePair.Reliability reliability(PortPair portPair, int queue) {
        return new QueuePair.Reliability(
                Math.min(portPair.own().mtu(), portPair.remote().mtu()),
                settings.get(PortParams.TIMEOUT),
                settings.get(PortParams.RETRY_COUNT),
                queues.queues().get(queue) instanceof QueueSpec.Shared ? settings.get(PortParams.RNR_RETRY) : 0,
                settings.get(PortParams.MIN_RNR_TIMER),
                Math.min(portPair.own().readDepth(), portPair.remote().readDepth()));
    }

    /** Differs from job to job, so that a late packet for a reused queue pair number is out of sequence. */
    int firstPacket(PortPair portPair) {
        return (int) (self.job().id() + portPair.peer().job().id()) & PACKET_NUMBER_BITS;
    }

    /** For rdmacm, whose routes come with a service level that stands unless the user has asked for another. */
    int chosenServiceLevel(PortPair portPair) {
        return asksAdministrator(portPair) || settings.isSet(PortParams.SERVICE_LEVEL) ? serviceLevel(portPair) : -1;
    }

    private boolean asksAdministrator(PortPair portPair) {
        return portPair.own().gid().protocol() == PortInfo.Protocol.INFINIBAND
                && settings.get(PortParams.PATH_RECORD_SERVICE_LEVEL) > 0;
    }

    private int serviceLevel(PortPair portPair) {
        if (!asksAdministrator(portPair)) {
            return settings.get(PortParams.SERVICE_LEVEL);
        }
        int source = portPair.own().lid() + portPair.sourceLidOffset();
        String path = "from LID " + source + " of " + portPair.own().name() + " to LID " + portPair.destinationLid();
        Integer level = serviceLevels.get(path);
        if (level == null) {
            int pkey = settings.get(PortParams.PKEY) & ~FULL_MEMBER;
            try {
                level = verbs.queryServiceLevel(
                        portPair.local().info(),
                        source,
                        portPair.destinationLid(),
                        pkey == 0 ? 0 : pkey | FULL_MEMBER,
                        settings.get(PortParams.PATH_RECORD_TIMEOUT));
            } catch (VerbsException e) {
                // Not a VerbsException, which would have every other path wait for the same administrator.
                throw new VerbenaException(
                        "btl openib could not get the service level of the path " + path + ", between "
                                + portPair.describe(self) + ": " + e.what() + ".",
                        e.fix() + " If the fabric is no torus, set " + PortParams.PATH_RECORD_SERVICE_LEVEL + " to 0.");
            }
            serviceLevels.put(path, level);
        }
        return level;
    }
}
