/** Buffers of every kind as one {@code Memory}, copies between them, and the native calls that take their addresses. */
@NullMarked
package io.verbena.platform.memory;

import org.jspecify.annotations.NullMarked;
