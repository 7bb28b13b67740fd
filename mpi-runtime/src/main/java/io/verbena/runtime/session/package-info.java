/** Start-up and shutdown of one process. */
@NullMarked
package io.verbena.runtime.session;

import org.jspecify.annotations.NullMarked;
