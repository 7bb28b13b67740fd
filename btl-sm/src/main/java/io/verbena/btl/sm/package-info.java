/** Moves fragments between the processes of one host, through rings in shared memory. */
@NullMarked
package io.verbena.btl.sm;

import org.jspecify.annotations.NullMarked;
