package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;

/**
 * Where one app context is to run. That is all of the command line, or what stands between two colons.
 *
 * @param count the value of {@code -np}, or 0 if it was not given
 */
public record AppPlacement(int count, FlagValues flags) {}
