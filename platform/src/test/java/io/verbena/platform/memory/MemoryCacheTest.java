package io.verbena.platform.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryCacheTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void twoBuffersThatShareTheirWaysBothStayInAFullTable(int homesApart) {
        double[] first = new double[1];
        double[] second = Stream.generate(() -> new double[1])
                .filter(other -> (System.identityHashCode(other) ^ System.identityHashCode(first)) % 1024 == homesApart)
                .findFirst()
                .orElseThrow();
        // A collection would empty the table, and is least likely just after another.
        System.gc();
        for (int i = 0; i < 10_000; i++) {
            MemoryCache.of(new byte[0]);
        }
        for (int i = 0; i < 4; i++) {
            MemoryCache.of(first);
            MemoryCache.of(second);
        }
        Memory known = MemoryCache.of(first);
        MemoryCache.of(second);
        assertThat(MemoryCache.of(first)).isSameAs(known);
    }

    @Test
    void aNewSliceOfTheSameBytesIsKnown() {
        FloatBuffer direct =
                ByteBuffer.allocateDirect(64).order(ByteOrder.nativeOrder()).asFloatBuffer();
        double[] array = new double[8];
        System.gc();
        assertThat(MemoryCache.of(direct.slice(3, 5)) == MemoryCache.of(direct.slice(3, 5)))
                .isEqualTo(RawMemory.INTERNAL);
        assertThat(MemoryCache.of(DoubleBuffer.wrap(array).slice(1, 2))
                        == MemoryCache.of(DoubleBuffer.wrap(array).slice(1, 2)))
                .isEqualTo(RawMemory.INTERNAL);
    }

    @Test
    void noViewIsTakenForOneThatDiffers() {
        Random random = new Random(5);
        try (Arena arena = Arena.ofShared()) {
            ByteBuffer direct = ByteBuffer.allocateDirect(32);
            List<ByteBuffer> wholes = List.of(
                    direct,
                    ByteBuffer.allocateDirect(32),
                    ByteBuffer.allocate(32),
                    ByteBuffer.allocate(32),
                    MemorySegment.ofBuffer(direct).asByteBuffer(),
                    MemorySegment.ofBuffer(direct).reinterpret(arena, null).asByteBuffer());
            for (int i = 0; i < 20_000; i++) {
                ByteBuffer bytes = wholes.get(random.nextInt(wholes.size()))
                        .slice(8 * random.nextInt(2), 8 + 8 * random.nextInt(2));
                bytes = random.nextBoolean() ? bytes : bytes.asReadOnlyBuffer();
                bytes.order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
                Buffer view = List.of(bytes, bytes.asIntBuffer(), bytes.asFloatBuffer(), bytes.asLongBuffer())
                        .get(random.nextInt(4));
                assertThat(traitsOf(MemoryCache.of(view))).as("view %d", i).isEqualTo(traitsOf(Memory.of(view)));
            }
        }
    }

    private static List<Object> traitsOf(Memory memory) {
        return Arrays.asList(
                System.identityHashCode(memory.base),
                memory.start(),
                memory.size(),
                memory.isReadOnly(),
                memory.hasCopier(),
                memory.refused,
                memory.lifetime());
    }
}
