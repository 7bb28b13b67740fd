package io.verbena.runtime.value;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCopier;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/** Shows a transport a header and an application's elements as one {@link Frame}, which spares copying them through a real one. */
@Hot(onFirstUse = true)
final class FramedElements implements MemoryCopier {
    /** Reads as the frame's header and then the elements. A whole frame of the wanted kind that is written to it fills them. */
    final Memory memory;

    @Nullable
    ValueKind wanted;

    private final Frame frame;
    private final Payload elements;
    private boolean delivered;

    /** The frame holds the header, and all of a message that is not as wanted. */
    FramedElements(Frame frame, Payload elements) {
        this.frame = frame;
        this.elements = elements;
        memory = frame.memory.withCopier(this);
    }

    /** Tells, once, whether the elements have been filled. */
    boolean takeDelivered() {
        boolean was = delivered;
        delivered = false;
        return was;
    }

    @Override
    @Hot
    public void read(long position, Memory to, long toOffset, long length) {
        if (position != 0 || length < Frame.HEADER) {
            readPiece(position, to, toOffset, length);
            return;
        }
        elements.pack(0, to, toOffset + Frame.HEADER, length - Frame.HEADER);
        // Last, since on shared memory the receiver is polling this cache line, and would take it back in between.
        to.put(toOffset, Long.BYTES, frame.header());
    }

    @Cold
    private void readPiece(long position, Memory to, long toOffset, long length) {
        elements.pack(0, frame.memory, Frame.HEADER, elements.size());
        Copies.copy(frame.memory, position, to, toOffset, length);
    }

    @Override
    @Hot
    public void write(long position, Memory from, long fromOffset, long length) {
        long bytes = length - Frame.HEADER;
        if (position == 0 && bytes >= 0 && bytes <= elements.size()) {
            long header = from.get(fromOffset, Long.BYTES);
            if (wanted != null && Frame.hasInside(header, wanted, bytes)) {
                frame.memory.put(0, Long.BYTES, header);
                elements.unpack(0, from, fromOffset + Frame.HEADER, bytes);
                delivered = true;
                return;
            }
        }
        Copies.copy(from, fromOffset, frame.memory, position, length);
    }
}
