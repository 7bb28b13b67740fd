/** Runs Verbena and its peers in turn, and prints the ratios. */
@NullMarked
package io.verbena.bench;

import org.jspecify.annotations.NullMarked;
