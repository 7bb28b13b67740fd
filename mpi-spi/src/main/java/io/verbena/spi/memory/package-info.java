/** The data of a message: a buffer seen through a datatype as a packed stream. */
@NullMarked
package io.verbena.spi.memory;

import org.jspecify.annotations.NullMarked;
