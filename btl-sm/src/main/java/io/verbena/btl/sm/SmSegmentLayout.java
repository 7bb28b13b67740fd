package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.linux.SharedFile;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The layout of one rank's shared file, which its card tells to its peers. Only the connect queue is backed at first.
 *
 * <pre>
 * | connect queue | slots for long fragments | ring to a peer | ring to a peer | ...
 * </pre>
 *
 * @param handle what {@link SharedFile#attach} needs
 * @param maxPeers how many peers may connect
 * @param slotSize bytes from one slot to the next
 * @param ringSize bytes in the cells of each ring
 */
record SmSegmentLayout(String handle, int maxPeers, int slotSize, int slots, int ringSize) {
    private static final long PAGE = 4096;
    private static final long ALL_RINGS = 2 << 20;
    private static final long LEAST_RING = 4 << 10;
    private static final long USUAL_RING = 64 << 10;

    static SmSegmentLayout of(Settings settings, String handle, int localSize, int maxSendSize) {
        long given = settings.get(SmComponent.RING_SIZE);
        long ring = given > 0 ? given : Math.min(USUAL_RING, ALL_RINGS / Math.max(1, localSize - 1));
        int slotSize = Math.ceilDiv(maxSendSize, SmRing.LINE) * SmRing.LINE;
        return new SmSegmentLayout(
                handle,
                localSize + settings.get(SmComponent.MAX_OTHER_PEERS),
                slotSize,
                Math.clamp(settings.get(SmComponent.SEGMENT_SIZE) / slotSize, 2, 1024),
                (int) Long.highestOneBit(Math.max(ring, LEAST_RING)));
    }

    static SmSegmentLayout decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        int numbers = 4 * Integer.BYTES;
        return new SmSegmentLayout(
                new String(encoded, numbers, encoded.length - numbers, StandardCharsets.UTF_8),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt());
    }

    byte[] encode() {
        byte[] text = handle.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(4 * Integer.BYTES + text.length)
                .putInt(maxPeers)
                .putInt(slotSize)
                .putInt(slots)
                .putInt(ringSize)
                .put(text)
                .array();
    }

    long connectQueueBytes() {
        return wholePages(SmConnectQueue.bytesFor(maxPeers));
    }

    SmConnectQueue mapConnectQueue(SharedFile file) {
        return new SmConnectQueue(map(file, 0, connectQueueBytes()), maxPeers);
    }

    long slotsOffset() {
        return connectQueueBytes();
    }

    long slotsBytes() {
        return wholePages((long) slotSize * slots);
    }

    long ringBytes() {
        return SmRing.CELLS + (long) ringSize;
    }

    long ringOffset(long index) {
        return slotsOffset() + slotsBytes() + index * ringBytes();
    }

    /** Maps a range for good: nothing that sm maps is ever unmapped. */
    static long map(SharedFile file, long offset, long length) {
        return file.map(offset, length, Arena.global()).address();
    }

    private static long wholePages(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }
}
