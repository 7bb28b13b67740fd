/** The superclasses of {@code mpi.Status} and {@code mpi.MPIException}, which compiled programs may name. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
