package io.verbena.btl.sm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SmRingTest {
    private static final int SIZE = 4096;
    /** Bounds that give records of one cell, of one line, of several, and in slots. */
    private static final int[] LENGTHS = {10, 10, 10, 48, 48, 400, 400, 2000};

    private final SharedFile file = SharedFile.create(Settings.of(Map.of()), null);
    private final SmSegmentLayout layout = new SmSegmentLayout(file.handle(), 1, 2048, 3, SIZE);
    private final ArrayDeque<byte[]> unread = new ArrayDeque<>();
    private long read;

    @AfterEach
    void close() {
        file.close();
    }

    @Test
    void oldPayloadThatLooksLikeAMarkIsNeverTakenForOne() {
        file.reserve(layout.ringOffset(0), layout.ringBytes());
        long base = SmSegmentLayout.map(file, layout.ringOffset(0), layout.ringBytes());
        SmRingWriter writer = new SmRingWriter(base, SIZE, new SmSlotPool(file, layout));
        SmRingReader reader = new SmRingReader(
                null, this::check, base, SIZE, SmSegmentLayout.map(file, layout.slotsOffset(), layout.slotsBytes()));
        Random random = new Random(7);
        long written = 0;
        int refusals = 0;
        while (written < 100_000) {
            long lap = SmRing.lap(
                    RawMemory.getLong(base + SmRing.HEAD) + (long) random.nextInt(3) * SIZE,
                    Integer.numberOfTrailingZeros(SIZE));
            ByteBuffer bytes = ByteBuffer.allocate(random.nextInt(LENGTHS[random.nextInt(LENGTHS.length)]))
                    .order(ByteOrder.nativeOrder());
            while (bytes.remaining() >= Long.BYTES) {
                bytes.putLong(SmRing.descriptor(lap, SmRing.INLINE, random.nextInt(40)));
            }
            if (writer.write(
                    written,
                    ~written,
                    new Payload().setBytes(Memory.of(bytes), 0, bytes.capacity()),
                    0,
                    bytes.capacity())) {
                unread.add(bytes.array());
                written++;
            } else {
                refusals++;
            }
            if (random.nextInt(12) == 0) {
                reader.poll();
            }
        }
        reader.poll();
        assertThat(read).isEqualTo(written);
        assertThat(refusals).isPositive();
    }

    private void check(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        assertThat(header0).isEqualTo(read++).isEqualTo(~header1);
        assertThat(data.segment().asSlice(offset, length).toArray(JAVA_BYTE)).isEqualTo(unread.remove());
    }

    @Test
    void sixtyFourRanksTakeUnderFourMegabytesEach() {
        Settings defaults = Settings.of(Map.of());
        SmSegmentLayout crowded = SmSegmentLayout.of(
                defaults, "", 64, defaults.get(SmComponent.MAX_SEND_SIZE).intValue());
        assertThat(crowded.ringOffset(63)).isLessThan(4_000_000);
    }
}
