/** The Message Passing Interface with the classes and signatures of mpiJava 1.2, as MPJ Express 0.44 has them. Start at {@link mpi.MPI} and {@link mpi.Comm}. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
