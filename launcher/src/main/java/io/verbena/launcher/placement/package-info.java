/**
 * Decides which hosts a job uses, which rank runs on which, and on which of its CPUs: Open MPI's RAS (allocations and
 * hostfiles) and RMAPS (mapping, ranking and binding). Start at {@code Placement}, which yields the {@code JobMap}.
 */
@NullMarked
package io.verbena.launcher.placement;

import org.jspecify.annotations.NullMarked;
