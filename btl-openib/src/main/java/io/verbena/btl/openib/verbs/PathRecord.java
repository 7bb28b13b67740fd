package io.verbena.btl.openib.verbs;

/**
 * What the subnet administrator says of the way to a GID.
 *
 * @param destinationLid the port's first LID, or that of the router which leads to its subnet
 * @param mtu in bytes
 */
public record PathRecord(int destinationLid, int serviceLevel, int mtu, AddressVector.GlobalRoute global) {}
