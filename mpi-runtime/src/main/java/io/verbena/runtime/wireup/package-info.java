/** The clients of the launchers that can start a process: mpirun, srun and Hydra. */
@NullMarked
package io.verbena.runtime.wireup;

import org.jspecify.annotations.NullMarked;
