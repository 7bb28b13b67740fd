/**
 * MPI with Java's own values: arrays that know their length, records, lambdas, futures and unchecked exceptions. Start at
 * {@link io.verbena.World}.
 */
@NullMarked
package io.verbena;

import org.jspecify.annotations.NullMarked;
