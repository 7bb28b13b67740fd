/** Runs mpirun from inside another JVM, on that JVM's own class path: for {@code Ranks} and for mpi-junit. */
@NullMarked
package io.verbena.launcher.embedded;

import org.jspecify.annotations.NullMarked;
