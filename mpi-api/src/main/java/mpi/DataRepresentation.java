package mpi;

import java.lang.foreign.MemorySegment;

/**
 * An application's own way to store elements in a file, for {@code File.registerDataRep}. Both methods convert packed
 * elements in place, so an element takes as many bytes in the file as in memory. The segment is valid only in the call.
 * An exception makes the access fail with {@code MPI.ERR_CONVERSION}.
 */
public interface DataRepresentation {
    /** Converts a copy of {@code count} elements that are about to be written. */
    void toFile(MemorySegment packed, Datatype type, long count) throws MPIException;

    /** Converts {@code count} elements that have been read. */
    void fromFile(MemorySegment packed, Datatype type, long count) throws MPIException;
}
