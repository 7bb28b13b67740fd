package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.PortAddress;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.spi.job.Peer;

/**
 * The two ends of one path to a peer.
 *
 * @param index the path's name on the wire
 */
public record PortPair(
        Peer peer, int index, LocalPort local, PortAddress own, int localModule, PortAddress remote, int remoteModule) {
    int sourceLidOffset() {
        return localModule % own.lids();
    }

    int destinationLid() {
        return remote.lid() + remoteModule % remote.lids();
    }

    /** Whether both ends use XRC. */
    public boolean usesXrc() {
        return own.xrcDomain() != 0 && remote.xrcDomain() != 0;
    }

    boolean isInfiniband() {
        return own.gid().protocol() == PortInfo.Protocol.INFINIBAND;
    }

    /** Whether an InfiniBand router stands between the ports, so that the peer's LID means nothing here. */
    boolean isRouted() {
        return isInfiniband() && own.gid().prefix() != remote.gid().prefix();
    }

    /** For messages: "rank 0 on host a (port mlx5_0:1) and rank 1 on host b (port mlx5_1:1)". */
    public String describe(Peer self) {
        return self + " (port " + own.name() + ") and " + peer + " (port " + remote.name() + ")";
    }
}
