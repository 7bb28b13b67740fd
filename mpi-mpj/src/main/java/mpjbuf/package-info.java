/** The buffer that {@code Pack} fills and {@code MPI.PACKED} sends. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
