/** What mpirun and its daemons say to one another, and how it travels. */
@NullMarked
package io.verbena.launcher.link;

import org.jspecify.annotations.NullMarked;
