/** The Message Passing Interface for Java, with the classes and signatures of Open MPI's bindings. Start at {@link mpi.MPI} and {@link mpi.Comm}. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
