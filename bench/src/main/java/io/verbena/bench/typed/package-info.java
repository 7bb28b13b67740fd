/** The programs that set package {@code io.verbena} beside package {@code mpi}, and beside mpi4py. */
@NullMarked
package io.verbena.bench.typed;

import org.jspecify.annotations.NullMarked;
