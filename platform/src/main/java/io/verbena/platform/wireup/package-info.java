/** What a rank and its launcher agree on: PMI's store and fence, and the services of mpirun. */
@NullMarked
package io.verbena.platform.wireup;

import org.jspecify.annotations.NullMarked;
