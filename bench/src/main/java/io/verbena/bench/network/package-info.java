/** {@code bench/check-network}. It steers its jobs through mpirun's own input and output, since the network may be broken. */
@NullMarked
package io.verbena.bench.network;

import org.jspecify.annotations.NullMarked;
