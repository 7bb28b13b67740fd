/** The messages between mpirun and its daemons (Open MPI's RML), and the link that carries them (OOB). */
@NullMarked
package io.verbena.launcher.link;

import org.jspecify.annotations.NullMarked;
