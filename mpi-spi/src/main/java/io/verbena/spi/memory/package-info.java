/** Buffers as the components see them: memory, the layout of data in it, and the two together. */
@NullMarked
package io.verbena.spi.memory;

import org.jspecify.annotations.NullMarked;
