/**
 * What an API is written against. It makes an {@link io.verbena.runtime.MpiRuntime}, and reaches all else from there.
 *
 * <p>Calls take the application's buffers as they are, check them, and throw {@link io.verbena.runtime.error.MpiError},
 * which the API passes to its error handlers. The packages below are the machinery.
 */
@NullMarked
package io.verbena.runtime;

import org.jspecify.annotations.NullMarked;
