/** The tool interface, MPI_T: a process's MCA parameters and counters. Start at {@link mpi.tool.Tool}. */
@NullMarked
package mpi.tool;

import org.jspecify.annotations.NullMarked;
