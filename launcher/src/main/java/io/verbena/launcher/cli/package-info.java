/** Reads mpirun's command line and appfiles. */
@NullMarked
package io.verbena.launcher.cli;

import org.jspecify.annotations.NullMarked;
