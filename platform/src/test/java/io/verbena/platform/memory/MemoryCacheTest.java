package io.verbena.platform.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryCacheTest {
    @Test
    void twoBuffersWithOneHomeBothStayInAFullTable() {
        double[] first = new double[1];
        double[] second = Stream.generate(() -> new double[1])
                .filter(other -> (System.identityHashCode(other) - System.identityHashCode(first)) % 1024 == 0)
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
}
