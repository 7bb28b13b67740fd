package mpi;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Packing in the standard's portable form: big-endian, with each primitive as wide as it is in Java. */
final class External32 {
    private External32() {}

    static long size(String dataRep, int count, Datatype type) throws MPIException {
        Library.get();
        try {
            return bytesOf(dataRep, count, Datatype.describedBy(type));
        } catch (MpiError e) {
            throw Library.raise(e);
        }
    }

    static int pack(String dataRep, Object buffer, int count, Datatype type, byte[] packed, int position)
            throws MPIException {
        Library library = Library.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            int bytes = checkRoom(packed, position, bytesOf(dataRep, count, map));
            library.instance.buffers().check(buffer, count, map, Access.READ);
            Memory stream = BufferChecks.memoryOf(packed, Access.WRITE);
            library.instance.buffers().pack(buffer, 0, count, map, stream, position);
            map.convertExternal32(stream.segment(), position, count);
            return position + bytes;
        } catch (MpiError e) {
            throw Library.raise(e);
        } finally {
            library.exit();
        }
    }

    static int unpack(String dataRep, byte[] packed, int position, Object buffer, int count, Datatype type)
            throws MPIException {
        Library library = Library.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            int bytes = checkRoom(packed, position, bytesOf(dataRep, count, map));
            library.instance.buffers().check(buffer, count, map, Access.WRITE);
            Memory copy = Memory.of(MemorySegment.ofArray(Arrays.copyOfRange(packed, position, position + bytes)));
            map.convertExternal32(copy.segment(), 0, count);
            library.instance.buffers().unpack(buffer, 0, map, copy, 0, bytes);
            return position + bytes;
        } catch (MpiError e) {
            throw Library.raise(e);
        } finally {
            library.exit();
        }
    }

    private static long bytesOf(String dataRep, int count, TypeMap type) {
        if (!"external32".equals(dataRep)) {
            throw new MpiError(ErrorClass.UNSUPPORTED_DATAREP, "\"" + dataRep + "\" is not \"external32\"");
        }
        BufferChecks.checkCount(count);
        if (count > 0 && type.size() > Long.MAX_VALUE / count) {
            throw new MpiError(ErrorClass.COUNT, count + " elements of this datatype are larger than any buffer");
        }
        return count * type.size();
    }

    static int checkRoom(byte[] packed, int position, long bytes) {
        int length = Arguments.given(packed, ErrorClass.BUFFER, "the packed array").length;
        if (position < 0 || position > length) {
            throw new MpiError(ErrorClass.ARG, "position " + position + " is not in 0.." + length);
        }
        if (bytes > length - position) {
            throw new MpiError(
                    ErrorClass.TRUNCATE,
                    "the data takes " + bytes + " bytes, but the packed array has " + (length - position)
                            + " after position " + position);
        }
        return (int) bytes;
    }
}
