/** Decides which hosts a job uses, which rank runs on which, and on which of its CPUs. Start at {@code Placement}. */
@NullMarked
package io.verbena.launcher.placement;

import org.jspecify.annotations.NullMarked;
