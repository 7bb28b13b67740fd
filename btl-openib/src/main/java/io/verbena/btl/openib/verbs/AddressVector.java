package io.verbena.btl.openib.verbs;

/**
 * The way from one of our ports to a peer's.
 *
 * @param source our GID; with {@code destination}, it addresses RoCE packets
 * @param sourceLidOffset which of our port's LIDs to send from, on InfiniBand
 */
public record AddressVector(
        int port,
        PortInfo.Gid source,
        PortInfo.Gid destination,
        int sourceLidOffset,
        int destinationLid,
        int serviceLevel) {}
