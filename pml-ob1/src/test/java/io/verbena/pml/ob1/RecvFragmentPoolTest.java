package io.verbena.pml.ob1;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.memory.Memory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecvFragmentPoolTest {
    private final RecvFragmentPool pool = new RecvFragmentPool(20_000);

    private RecvFragment take(int length) {
        return pool.copy(null, 0, 0, Memory.ofArray(new byte[length]), 0, length);
    }

    @Test
    void aBurstOfOneSizeDoesNotKeepAnotherOutForGood() {
        Stream.generate(() -> take(8)).limit(1000).toList().forEach(pool::release);
        RecvFragment other = take(1000);
        pool.release(other);
        assertThat(take(1000)).isSameAs(other);
    }
}
