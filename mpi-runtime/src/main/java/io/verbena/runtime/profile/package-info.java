/** Counts where a rank's time and bytes go, for {@code mpirun --profile}. */
@NullMarked
package io.verbena.runtime.profile;

import org.jspecify.annotations.NullMarked;
