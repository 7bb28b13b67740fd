/** ompi_info --doctor: what is wrong with a host, and where a job's hosts differ. */
@NullMarked
package io.verbena.launcher.doctor;

import org.jspecify.annotations.NullMarked;
