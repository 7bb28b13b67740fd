/** Operations that are prepared once and started many times, and what drives them. */
@NullMarked
package io.verbena.runtime.persistent;

import org.jspecify.annotations.NullMarked;
