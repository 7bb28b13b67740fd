/** mpirun's flags, and the values that a command line gives them. */
@NullMarked
package io.verbena.launcher.flag;

import org.jspecify.annotations.NullMarked;
