/** The errors that an MPI call can raise, and their classes. */
@NullMarked
package io.verbena.runtime.error;

import org.jspecify.annotations.NullMarked;
