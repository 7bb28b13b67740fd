package io.verbena.fabric.route;

/** Where the search among equally good ports starts. */
public enum PortOffsetting {
    /** At the first port, one destination at a time. */
    NONE,
    /** At (paths so far / lcm(LIDs per port, n)) mod n, over neighbours and then ports; one destination at a time. */
    LCM,
    /** After the port of the destination's previous LID: all first LIDs, then all second LIDs, and so on. */
    ROUNDS,
    /** As {@link #ROUNDS}; then entries are moved off the busiest links. */
    BALANCED
}
