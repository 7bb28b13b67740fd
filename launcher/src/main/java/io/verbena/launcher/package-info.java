/** The main classes of mpirun and mpijava. */
@NullMarked
package io.verbena.launcher;

import org.jspecify.annotations.NullMarked;
