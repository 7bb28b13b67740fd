/** The list of things that a waiting thread polls, and the operations that it waits for. */
@NullMarked
package io.verbena.spi.progress;

import org.jspecify.annotations.NullMarked;
