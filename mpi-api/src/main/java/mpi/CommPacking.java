package mpi;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Packing several pieces of data into one message of type {@code MPI.PACKED}. */
abstract class CommPacking extends CommReductions {
    /** Copies elements, without their gaps, into {@code outbuf} at a position, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        Library library = Library.enter();
        try {
            live();
            TypeMap map = Datatype.mapOf(type);
            library.instance.buffers().check(inbuf, incount, map, Access.READ);
            int bytes = External32.checkRoom(outbuf, position, incount * map.size());
            library.instance
                    .buffers()
                    .pack(inbuf, 0, incount, map, BufferChecks.memoryOf(outbuf, Access.WRITE), position);
            return position + bytes;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** The reverse of {@link #pack}. Returns the position after what it has read. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        Library library = Library.enter();
        try {
            live();
            TypeMap map = Datatype.mapOf(type);
            library.instance.buffers().check(outbuf, outcount, map, Access.WRITE);
            int bytes = External32.checkRoom(inbuf, position, outcount * map.size());
            library.instance
                    .buffers()
                    .unpack(outbuf, 0, map, BufferChecks.memoryOf(inbuf, Access.READ), position, bytes);
            return position + bytes;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Returns the bytes that {@link #pack} needs for so many elements, or {@code MPI.UNDEFINED} if that is no {@code int}. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return call(_ -> {
            BufferChecks.checkCount(incount);
            long size = Datatype.describedBy(type).size();
            return incount > 0 && size > Integer.MAX_VALUE / incount ? MPI.UNDEFINED : (int) (incount * size);
        });
    }
}
