package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * A generic UCX datatype for data that has no address to give: arrays, scattered data, and arenas that the user may
 * close. UCX asks for it piece by piece, so it is never copied whole. The "buffer" is a {@link UcxRequest}'s id.
 */
final class UcxGenericDatatype {
    private final UcxRequests requests;
    private final long datatype;

    UcxGenericDatatype(UcxRequests requests) {
        this.requests = requests;
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        long start = NativeCall.callback(lookup, this, "start", long.class, long.class, long.class, long.class);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment operations = arena.allocateFrom(
                    JAVA_LONG,
                    start,
                    start,
                    NativeCall.callback(lookup, this, "packedSize", long.class, long.class),
                    NativeCall.callback(
                            lookup, this, "pack", long.class, long.class, long.class, long.class, long.class),
                    NativeCall.callback(
                            lookup, this, "unpack", byte.class, long.class, long.class, long.class, long.class),
                    NativeCall.callback(lookup, this, "finish", void.class, long.class));
            MemorySegment result = arena.allocate(JAVA_LONG);
            if ((byte) UcxLibrary.symbols().call("ucp_dt_create_generic", operations, 0, result) != Ucp.OK) {
                throw new OutOfMemoryError("UCX cannot make a datatype");
            }
            datatype = result.get(JAVA_LONG, 0);
        }
    }

    long datatype() {
        return datatype;
    }

    long start(long context, long id, long count) {
        return id;
    }

    long packedSize(long id) {
        return requests.byId(id).payload.size();
    }

    long pack(long id, long position, long to, long room) {
        Payload payload = requests.byId(id).payload;
        long length = Math.min(room, payload.size() - position);
        try {
            payload.pack(position, Memory.ALL, to, length);
        } catch (RuntimeException | Error e) {
            // The piece would go out with whatever is in it.
            throw requests.failInCallback(e);
        }
        return length;
    }

    byte unpack(long id, long position, long from, long length) {
        try {
            requests.byId(id).unpack(position, from, length);
        } catch (RuntimeException | Error e) {
            throw requests.failInCallback(e);
        }
        return Ucp.OK;
    }

    void finish(long id) {}

    void close() {
        UcxLibrary.symbols().call("ucp_dt_destroy", datatype);
    }
}
