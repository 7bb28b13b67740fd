/** The command ompi_info, and the reference page of parameters. */
@NullMarked
package io.verbena.launcher.info;

import org.jspecify.annotations.NullMarked;
