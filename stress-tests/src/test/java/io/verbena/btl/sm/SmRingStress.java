package io.verbena.btl.sm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.verbena.mca.Settings;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A reader sees each fragment whole and in order, and a writer reuses no cell or slot that is still being read. */
public final class SmRingStress {
    private SmRingStress() {}

    /** A small ring and two slots. It serves one state after another, so that races fall anywhere in a lap. */
    static final class Channel implements FragmentHandler {
        private static final Queue<Channel> FREE = new ConcurrentLinkedQueue<>();
        private static final int RING_SIZE = 2048;
        private static final int SLOT_SIZE = 512;

        private final long[] words = new long[SLOT_SIZE / Long.BYTES];
        private final Payload payload = new Payload().setBytes(Memory.of(MemorySegment.ofArray(words)), 0, SLOT_SIZE);
        private final SmRingWriter writer;
        private final SmRingReader reader;
        private long written;
        private long read;
        private int damaged;

        private Channel() {
            try (SharedFile file = SharedFile.create(Settings.of(Map.of()), null)) {
                SmSegmentLayout layout = new SmSegmentLayout(file.handle(), 1, SLOT_SIZE, 2, RING_SIZE);
                file.reserve(layout.ringOffset(0), layout.ringBytes());
                long ring = SmSegmentLayout.map(file, layout.ringOffset(0), layout.ringBytes());
                long slots = SmSegmentLayout.map(file, layout.slotsOffset(), layout.slotsBytes());
                writer = new SmRingWriter(ring, RING_SIZE, new SmSlotPool(file, layout));
                reader = new SmRingReader(null, this, ring, RING_SIZE, slots);
                // The writer maps the slots on first use, for which the file must be open.
                write(SLOT_SIZE);
                read(1);
            }
        }

        static Channel take() {
            Channel free = FREE.poll();
            return free != null ? free : new Channel();
        }

        void write(int... lengths) {
            for (int length : lengths) {
                Arrays.fill(words, 0, length / Long.BYTES, ++written);
                while (!writer.write(written, length, payload, 0, length)) {
                    Thread.onSpinWait();
                }
            }
        }

        void read(int count) {
            for (long end = read + count; read < end; ) {
                reader.poll();
            }
        }

        /** Reads from the end, which is written last. */
        @Override
        public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
            boolean whole = header0 == ++read && header1 == length;
            for (int at = length - Long.BYTES; at >= 0; at -= Long.BYTES) {
                whole &= RawMemory.getLong(offset + at) == read;
            }
            damaged += whole ? 0 : 1;
        }

        /** Returns how many fragments were damaged. */
        int release() {
            int count = damaged + reader.poll();
            damaged = 0;
            FREE.add(this);
            return count;
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE, desc = "Every fragment is whole.")
    @Outcome(expect = FORBIDDEN, desc = "A record was read too early, or overwritten too early.")
    @State
    public static class InCells {
        /** More than a lap, in records of one cell, of one line and of several. */
        private static final int[] LENGTHS = {
            8, 0, 8, 40, 256, 256, 256, 8, 256, 256, 256, 200, 8, 8, 16, 256, 256, 104, 8, 8, 8, 8
        };

        private final Channel channel = Channel.take();

        @Actor
        public void writer() {
            channel.write(LENGTHS);
        }

        @Actor
        public void reader() {
            channel.read(LENGTHS.length);
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = channel.release();
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE, desc = "Every fragment is whole.")
    @Outcome(expect = FORBIDDEN, desc = "A slot was read too early, or filled again too early.")
    @State
    public static class InSlots {
        private static final int[] LENGTHS = {512, 264, 512, 8, 512, 512};

        private final Channel channel = Channel.take();

        @Actor
        public void writer() {
            channel.write(LENGTHS);
        }

        @Actor
        public void reader() {
            channel.read(LENGTHS.length);
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = channel.release();
        }
    }
}
