/** What a rank needs when srun or another launcher starts it in place of mpirun. */
@NullMarked
package io.verbena.runtime.wireup.direct;

import org.jspecify.annotations.NullMarked;
