/** Start-up and shutdown of one process. */
@NullMarked
package io.verbena.runtime.instance;

import org.jspecify.annotations.NullMarked;
