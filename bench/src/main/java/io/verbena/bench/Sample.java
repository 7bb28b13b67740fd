package io.verbena.bench;

/**
 * One contestant's time for one row in one round.
 *
 * @param leastHop the least time that a cache line took between the two ranks while the row ran, or 0 if not measured
 * @param greatestHop the greatest such time
 */
record Sample(double seconds, double leastHop, double greatestHop) {}
