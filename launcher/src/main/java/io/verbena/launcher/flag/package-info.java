/** How mpirun's flags are declared. */
@NullMarked
package io.verbena.launcher.flag;

import org.jspecify.annotations.NullMarked;
