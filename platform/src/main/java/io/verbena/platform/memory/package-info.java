/**
 * Buffers of every kind as one {@code Memory}, copies between them, and the native calls that take their addresses.
 * Only this package uses the JDK's linker and its internals.
 */
@NullMarked
package io.verbena.platform.memory;

import org.jspecify.annotations.NullMarked;
