package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryTest {
    @Test
    void everyKindOfBufferHasItsLifetime() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            assertThat(MemoryCache.of(new int[1]).lifetime()).isEqualTo(Lifetime.HEAP);
            assertThat(MemoryCache.of(ByteBuffer.allocate(1)).lifetime()).isEqualTo(Lifetime.HEAP);
            assertThat(MemoryCache.of(ByteBuffer.allocateDirect(8).asIntBuffer())
                            .lifetime())
                    .isEqualTo(Lifetime.COLLECTED);
            assertThat(MemoryCache.of(Arena.ofAuto().allocate(1)).lifetime()).isEqualTo(Lifetime.COLLECTED);
            assertThat(MemoryCache.of(Arena.global().allocate(1)).lifetime()).isEqualTo(Lifetime.UNKNOWN);
            assertThat(MemoryCache.of(confined.allocate(1)).lifetime()).isEqualTo(Lifetime.CONFINED);
            assertThat(MemoryCache.of(confined.allocate(1).asByteBuffer()).lifetime())
                    .isEqualTo(Lifetime.CONFINED);
            assertThat(MemoryCache.of(shared.allocate(1)).lifetime()).isEqualTo(Lifetime.CLOSEABLE);
            assertThat(MemoryCache.of(shared.allocate(1).asByteBuffer()).lifetime())
                    .isEqualTo(Lifetime.CLOSEABLE);
        }
    }

    @Test
    void positionAndLimitAreIgnoredAndLeftAlone() {
        IntBuffer buffer =
                IntBuffer.wrap(new int[] {1, 2, 3, 4}).slice(1, 3).position(1).limit(2);
        assertThat(MemoryCache.of(buffer).segment().toArray(JAVA_INT)).containsExactly(2, 3, 4);
        assertThat(buffer.position()).isEqualTo(1);
        assertThat(buffer.limit()).isEqualTo(2);
    }

    @Test
    void theCacheNeverConfusesTwoBuffers() {
        Random random = new Random(1);
        List<byte[]> arrays = Stream.generate(() -> new byte[1]).limit(5000).toList();
        for (int i = 0; i < 50_000; i++) {
            byte[] array = arrays.get(random.nextInt(arrays.size()));
            assertThat(MemoryCache.of(array).segment().heapBase()).containsSame(array);
        }
    }

    @Test
    void theCacheKeepsNoBufferAlive() {
        WeakReference<Object> owner =
                new WeakReference<>(MemoryCache.of(ByteBuffer.allocateDirect(8)).owner());
        System.gc();
        assertThat(owner.get()).isNull();
    }
}
