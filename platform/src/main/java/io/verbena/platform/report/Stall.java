package io.verbena.platform.report;

/**
 * A hint that a rank has been waiting in vain, or no longer is. It holds until the rank next answers an inquiry.
 *
 * @param stalled false takes the hint back
 */
public record Stall(boolean stalled) implements RankReport {}
