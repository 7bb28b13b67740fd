/** Calls that no version of the standard has. {@link mpi.ext.Extensions} says which of them this process can use. */
@NullMarked
package mpi.ext;

import org.jspecify.annotations.NullMarked;
