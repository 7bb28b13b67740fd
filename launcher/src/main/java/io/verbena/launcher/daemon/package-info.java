/**
 * What runs on every host of a job. A daemon starts further daemons (Open MPI's PLM) and its own host's ranks (ODLS),
 * serves them PMI, and keeps the session directory.
 */
@NullMarked
package io.verbena.launcher.daemon;

import org.jspecify.annotations.NullMarked;
