/** The timed loops. Each has a twin in {@code bench/c/kernels}. */
@NullMarked
package io.verbena.bench.kernel;

import org.jspecify.annotations.NullMarked;
