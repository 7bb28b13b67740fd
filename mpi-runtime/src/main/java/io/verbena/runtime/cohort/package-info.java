/** The private communicator of a window or a file, and the small agreements made on it. */
@NullMarked
package io.verbena.runtime.cohort;

import org.jspecify.annotations.NullMarked;
