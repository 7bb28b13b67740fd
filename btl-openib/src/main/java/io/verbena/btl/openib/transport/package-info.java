/** Moves fragments and transfers over connected queue pairs, and round the paths that fail. */
@NullMarked
package io.verbena.btl.openib.transport;

import org.jspecify.annotations.NullMarked;
