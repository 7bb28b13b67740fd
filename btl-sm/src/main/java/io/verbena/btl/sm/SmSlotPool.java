package io.verbena.btl.sm;

import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rank's buffers for long fragments, shared by all its rings. A slot is free once its record has been consumed. */
final class SmSlotPool {
    private final SharedFile file;
    private final SmSegmentLayout layout;
    private final @Nullable SmRingWriter[] users;
    private final long[] recordEnds;
    /** Zero until the first long fragment. */
    private long base;

    private int next;

    SmSlotPool(SharedFile file, SmSegmentLayout layout) {
        this.file = file;
        this.layout = layout;
        users = new SmRingWriter[layout.slots()];
        recordEnds = new long[layout.slots()];
    }

    /** Copies a fragment to a free slot and returns the slot's offset, or returns -1 if none is free. */
    long fill(Payload payload, long from, int length, SmRingWriter user, long recordEnd) {
        if (base == 0) {
            file.reserve(layout.slotsOffset(), layout.slotsBytes());
            base = SmSegmentLayout.map(file, layout.slotsOffset(), layout.slotsBytes());
        }
        for (int tried = 0; tried < users.length; tried++) {
            int slot = next;
            next = slot + 1 == users.length ? 0 : slot + 1;
            SmRingWriter last = users[slot];
            if (last == null || last.hasConsumed(recordEnds[slot])) {
                long offset = (long) slot * layout.slotSize();
                payload.pack(from, Memory.ALL, base + offset, Objects.checkIndex(length, layout.slotSize() + 1));
                users[slot] = user;
                recordEnds[slot] = recordEnd;
                return offset;
            }
        }
        return -1;
    }
}
