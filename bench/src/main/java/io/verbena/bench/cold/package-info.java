/** Programs that are timed from their first message. They use only what Open MPI's Java bindings have too. */
@NullMarked
package io.verbena.bench.cold;

import org.jspecify.annotations.NullMarked;
