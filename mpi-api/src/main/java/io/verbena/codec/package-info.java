/** Turns Java values into the bytes of a message, and back. {@link io.verbena.codec.ValueCodec} is the way in. */
@NullMarked
package io.verbena.codec;

import org.jspecify.annotations.NullMarked;
