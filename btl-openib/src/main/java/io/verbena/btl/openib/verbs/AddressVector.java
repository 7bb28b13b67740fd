package io.verbena.btl.openib.verbs;

import org.jspecify.annotations.Nullable;

/**
 * The way from one of our ports to a peer's.
 *
 * @param source our GID; with {@code destination}, it addresses the packets that have a global route header
 * @param sourceLidOffset which of our port's LIDs to send from, on InfiniBand
 * @param destinationLid the peer's, or that of the router which leads to its subnet
 * @param global null if packets go by LID alone
 */
public record AddressVector(
        int port,
        PortInfo.Gid source,
        PortInfo.Gid destination,
        int sourceLidOffset,
        int destinationLid,
        int serviceLevel,
        @Nullable GlobalRoute global) {
    /** The fields of a global route header, beside the two GIDs. */
    public record GlobalRoute(int hopLimit, int trafficClass, int flowLabel) {
        /** For a path that no subnet administrator has described. */
        public static final GlobalRoute PLAIN = new GlobalRoute(64, 0, 0);
    }
}
