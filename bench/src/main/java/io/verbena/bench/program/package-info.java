/** Whole programs that are timed from {@code mpirun}'s start to its end, each beside a twin in {@code bench/c}. */
@NullMarked
package io.verbena.bench.program;

import org.jspecify.annotations.NullMarked;
