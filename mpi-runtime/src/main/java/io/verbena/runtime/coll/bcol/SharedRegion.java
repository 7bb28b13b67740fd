package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.algorithm.Bcast;
import io.verbena.runtime.coll.schedule.Lane;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Memory that a subgroup shares. Member 0 makes it and sends round its handle; all then say whether they have it. */
final class SharedRegion {
    private static final int HANDLE_BYTES = 64;

    private final SharedMemoryPool pool;
    private final long bytes;
    private final byte[] handle = new byte[HANDLE_BYTES];
    private final byte[] mapped;
    private final boolean allowed;
    private @Nullable SharedFile file;
    private @Nullable Arena arena;
    private Memory memory = Memory.EMPTY;

    SharedRegion(SharedMemoryPool pool, int members, long bytes) {
        this.pool = pool;
        this.bytes = bytes;
        mapped = new byte[members];
        allowed = pool.take(bytes / members);
    }

    void offer(Lane lane) {
        if (lane.rank() == 0 && allowed) {
            try {
                file = pool.context.containers().createSharedFile();
                file.reserve(0, bytes);
                byte[] text = file.handle().getBytes(StandardCharsets.UTF_8);
                System.arraycopy(text, 0, handle, 0, text.length);
            } catch (VerbenaException e) {
                giveUp(e);
            }
        }
        Bcast.binomial(lane, placeOf(lane, handle), HANDLE_BYTES, 0);
    }

    void attach(Lane lane) {
        if (handle[0] != 0 && allowed) {
            try {
                arena = Arena.ofShared();
                SharedFile attached =
                        SharedFile.attach(pool.settings, new String(handle, StandardCharsets.UTF_8).trim());
                memory = Memory.ofLibrary(attached.map(0, bytes, arena));
                mapped[lane.rank()] = 1;
            } catch (VerbenaException e) {
                giveUp(e);
            }
        }
        Allgather.bruck(lane, placeOf(lane, mapped), lane.parts().even(lane.size(), 1));
    }

    private static long placeOf(Lane lane, byte[] array) {
        return lane.schedule().place(Memory.of(MemorySegment.ofArray(array)));
    }

    private void giveUp(VerbenaException cause) {
        BcolComponent.FRAMEWORK
                .log(pool.settings)
                .log(Log.WARN, "basesmuma gives way to ptpcoll: " + cause.getMessage());
    }

    /** Returns whether every member has the memory, and else closes. */
    boolean settle() {
        if (file != null) {
            file.close();
        }
        for (byte member : mapped) {
            if (member == 0) {
                close();
                return false;
            }
        }
        return true;
    }

    Memory memory() {
        return memory;
    }

    void close() {
        if (arena != null) {
            arena.close();
        }
        if (allowed) {
            pool.giveBack(bytes / mapped.length);
        }
    }
}
