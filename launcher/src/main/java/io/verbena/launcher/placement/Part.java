package io.verbena.launcher.placement;

/**
 * One program of a job: all of the command line, or what stands between two colons.
 *
 * @param count the value of {@code -np}, or 0 if it was not given
 */
public record Part(int count, PlacementOptions options) {}
