package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopiesTest {
    private static final int BYTES = 4 * (int) Copies.SHORTEST_BY_LINKER;

    private static Memory direct() {
        return Memory.of(ByteBuffer.allocateDirect(BYTES));
    }

    private static List<Object> everyKind() {
        return List.of(
                new byte[BYTES],
                new short[BYTES / 2],
                new char[BYTES / 2],
                new int[BYTES / 4],
                new float[BYTES / 4],
                new long[BYTES / 8],
                new double[BYTES / 8],
                ByteBuffer.allocate(BYTES + 3).slice(3, BYTES),
                ByteBuffer.allocateDirect(BYTES + 5).slice(5, BYTES),
                Arena.ofAuto().allocate(BYTES),
                Arena.ofShared().allocate(BYTES),
                Arena.ofConfined().allocate(BYTES));
    }

    @Test
    void copiesExactlyTheRangeBetweenAnyTwoBuffersOrWithinOne() {
        List<Object> buffers = everyKind();
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            Memory from = MemoryCache.of(buffers.get(random.nextInt(buffers.size())));
            Memory to = MemoryCache.of(buffers.get(random.nextInt(buffers.size())));
            byte[] source = new byte[BYTES];
            random.nextBytes(source);
            from.segment().copyFrom(MemorySegment.ofArray(source));
            int length = random.nextInt(random.nextBoolean() ? 20 : BYTES + 1);
            int fromOffset = random.nextInt(BYTES - length + 1);
            int toOffset = random.nextInt(BYTES - length + 1);
            byte[] expected = to.segment().toArray(JAVA_BYTE);
            System.arraycopy(source, fromOffset, expected, toOffset, length);

            Copies.copy(from, fromOffset, to, toOffset, length);

            assertThat(to.segment().mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
        }
    }

    @Test
    void copyingAnArrayInTheSamePiecesAgainMakesNoGarbage() {
        int pieces = 64;
        int size = pieces * BYTES;
        Memory direct = direct();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (Object array : List.of(new byte[size], new char[size / 2], new float[size / 4], new double[size / 8])) {
            Memory memory = MemoryCache.of(array);
            long least = Long.MAX_VALUE;
            // Too few copies for the compiler to be what removes the garbage.
            for (int pass = 0; pass < 8; pass++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (long offset = 0; offset < size; offset += BYTES) {
                    Copies.copy(memory, offset, direct, 0, BYTES);
                    Copies.copy(direct, 0, memory, offset, BYTES);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).as(array.getClass().getSimpleName()).isZero();
        }
    }

    @Test
    void refusesARangeOutsideEitherBufferAndAReadOnlyTarget() {
        Memory heap = MemoryCache.of(new int[BYTES / 4]);
        Memory direct = direct();
        for (long offset : new long[] {-1, 1, Long.MAX_VALUE}) {
            for (List<Memory> pair : List.of(List.of(heap, direct), List.of(direct, heap), List.of(direct, direct))) {
                assertThatThrownBy(() -> Copies.copy(pair.get(0), offset, pair.get(1), 0, BYTES))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> Copies.copy(pair.get(0), 0, pair.get(1), offset, BYTES))
                        .isInstanceOf(IndexOutOfBoundsException.class);
            }
        }
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(BYTES), ByteBuffer.allocateDirect(BYTES))) {
            assertThatThrownBy(() -> Copies.copy(direct, 0, Memory.of(buffer.asReadOnlyBuffer()), 0, BYTES))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aClosedArenaIsAnException() {
        Memory closed;
        try (Arena arena = Arena.ofShared()) {
            closed = Memory.of(arena.allocate(BYTES));
        }
        assertThatThrownBy(() -> Copies.copy(direct(), 0, closed, 0, BYTES)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> Copies.copy(closed, 0, direct(), 0, BYTES)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void leavesWhatMayBeAMappedFileToTheJvm(@TempDir Path folder) throws IOException {
        try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
            ByteBuffer mapped =
                    file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES).order(ByteOrder.nativeOrder());
            MemorySegment segment = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, Arena.ofAuto());
            assertThat(List.of(
                            mapped,
                            mapped.slice(8, 8),
                            mapped.asReadOnlyBuffer(),
                            mapped.asDoubleBuffer(),
                            segment,
                            segment.asByteBuffer(),
                            segment.asByteBuffer()
                                    .order(ByteOrder.nativeOrder())
                                    .asIntBuffer()))
                    .noneMatch(buffer -> MemoryCache.of(buffer).safeForLibc);
            assertThat(Memory.ofLibrary(segment).safeForLibc)
                    .as("the library's own shared memory, which nobody cuts short")
                    .isTrue();
        }
        ByteBuffer ours = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder());
        Slices.register(ours);
        assertThat(List.of(ours, ours.asDoubleBuffer(), ours.asIntBuffer().slice(1, BYTES / 4 - 1), new long[1]))
                .allMatch(buffer -> MemoryCache.of(buffer).safeForLibc);
    }

    @Test
    void copiesBlocksAtAnyStrideOrRefusesAndStaysWithinTheBuffers() {
        List<Object> sources = everyKind();
        List<Object> targets = everyKind();
        Random random = new Random(2);
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            Memory from = MemoryCache.of(sources.get(random.nextInt(sources.size())));
            Memory to = MemoryCache.of(targets.get(random.nextInt(targets.size())));
            byte[] source = new byte[BYTES];
            random.nextBytes(source);
            from.segment().copyFrom(MemorySegment.ofArray(source));
            int block = random.nextBoolean() ? 4 * random.nextInt(1, 20) : random.nextInt(1, 80);
            int count = random.nextInt(1, 40);
            long stride = random.nextInt(50) == 0 ? 1L << random.nextInt(40, 64) : random.nextInt(-200, 200);
            int first = random.nextInt(-8, BYTES);
            int place = random.nextInt(BYTES - block * count);
            double last = first + (count - 1.0) * stride;
            if (Math.min(first, last) < 0 || Math.max(first, last) + block > BYTES) {
                refused++;
                assertThatThrownBy(() -> BlockCopies.copy(from, first, stride, to, place, block, block, count))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> BlockCopies.copy(to, place, block, from, first, stride, block, count))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                continue;
            }
            byte[] expected = to.segment().toArray(JAVA_BYTE);
            for (int n = 0; n < count; n++) {
                System.arraycopy(source, (int) (first + n * stride), expected, place + n * block, block);
            }
            BlockCopies.copy(from, first, stride, to, place, block, block, count);
            assertThat(to.segment().mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
        }
        assertThat(refused).isBetween(100, 2000);
    }

    @Test
    void integersOfEveryWidthAreReadAndWrittenWithinTheBounds() {
        for (Object buffer : everyKind()) {
            Memory memory = MemoryCache.of(buffer);
            for (int bytes : new int[] {1, 2, 4, 8}) {
                memory.segment().fill((byte) 0);
                memory.put(BYTES - bytes, bytes, -2);
                assertThat(memory.get(BYTES - bytes, bytes)).isEqualTo(-2);
                assertThat(memory.segment().get(JAVA_BYTE, BYTES - bytes)).isEqualTo((byte) -2);
                assertThat(memory.segment().get(JAVA_BYTE, BYTES - bytes - 1)).isZero();
                for (long outside : new long[] {-1, BYTES - bytes + 1, Long.MAX_VALUE}) {
                    assertThatThrownBy(() -> memory.get(outside, bytes)).isInstanceOf(IndexOutOfBoundsException.class);
                    assertThatThrownBy(() -> memory.put(outside, bytes, 0))
                            .isInstanceOf(IndexOutOfBoundsException.class);
                }
            }
        }
    }

    @Test
    void usesTheJdksInternalsExactlyWhereTheyAreExported() {
        assertThat(RawMemory.INTERNAL)
                .isEqualTo(Object.class
                        .getModule()
                        .isExported("jdk.internal.misc", getClass().getModule()));
    }
}
