package io.verbena.runtime.coll;

/**
 * Whom one process hears from and talks to in a neighbourhood collective, in the standard's order. A negative rank
 * stands for no process.
 *
 * @param cartesian whether both lists hold the lower and then the upper neighbour of each dimension
 */
@SuppressWarnings("ArrayRecordComponent")
public record Neighbors(int[] sources, int[] destinations, boolean cartesian) {}
