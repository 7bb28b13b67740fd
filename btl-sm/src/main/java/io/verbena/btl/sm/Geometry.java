package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.linux.SharedFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The layout of one rank's shared file, which its card tells to its peers. Only the doorbell is backed at first.
 *
 * <pre>
 * | doorbell | slots for long fragments | ring to a peer | ring to a peer | ...
 * </pre>
 *
 * @param handle what {@link SharedFile#attach} needs
 * @param callers how many peers may ring the doorbell
 * @param slotSize bytes from one slot to the next
 * @param ringSize bytes in the cells of each ring
 */
record Geometry(String handle, int callers, int slotSize, int slots, int ringSize) {
    private static final long ALL_RINGS = 2 << 20;
    private static final long LEAST_RING = 4 << 10;
    private static final long USUAL_RING = 64 << 10;

    static Geometry of(Settings settings, String handle, int localSize, int maxSendSize) {
        long given = settings.get(SmComponent.RING_SIZE);
        long ring = given > 0 ? given : Math.min(USUAL_RING, ALL_RINGS / Math.max(1, localSize - 1));
        int slotSize = Math.ceilDiv(maxSendSize, Shared.LINE) * Shared.LINE;
        return new Geometry(
                handle,
                localSize + settings.get(SmComponent.MAX_OTHER_PEERS),
                slotSize,
                Math.clamp(settings.get(SmComponent.SEGMENT_SIZE) / slotSize, 2, 1024),
                (int) Long.highestOneBit(Math.max(ring, LEAST_RING)));
    }

    static Geometry decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        int numbers = 4 * Integer.BYTES;
        return new Geometry(
                new String(encoded, numbers, encoded.length - numbers, StandardCharsets.UTF_8),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt());
    }

    byte[] encode() {
        byte[] text = handle.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(4 * Integer.BYTES + text.length)
                .putInt(callers)
                .putInt(slotSize)
                .putInt(slots)
                .putInt(ringSize)
                .put(text)
                .array();
    }

    long doorbellBytes() {
        return Shared.wholePages(Doorbell.bytesFor(callers));
    }

    long slotsOffset() {
        return doorbellBytes();
    }

    long slotsBytes() {
        return Shared.wholePages((long) slotSize * slots);
    }

    long ringBytes() {
        return Ring.CELLS + (long) ringSize;
    }

    long ringOffset(long index) {
        return slotsOffset() + slotsBytes() + index * ringBytes();
    }
}
