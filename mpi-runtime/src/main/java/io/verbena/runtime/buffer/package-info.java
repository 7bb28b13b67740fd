/** The edge where a user's buffer is checked and becomes memory that any thread may move. */
@NullMarked
package io.verbena.runtime.buffer;

import org.jspecify.annotations.NullMarked;
