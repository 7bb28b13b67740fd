/** mpirun's own side of a job: it directs the daemons, shows the output and judges the end. */
@NullMarked
package io.verbena.launcher.job;

import org.jspecify.annotations.NullMarked;
