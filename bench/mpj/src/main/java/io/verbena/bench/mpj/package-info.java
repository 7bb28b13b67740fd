/** One measured program, apart from the API that it calls, and its form for MPJ Express. */
@NullMarked
package io.verbena.bench.mpj;

import org.jspecify.annotations.NullMarked;
