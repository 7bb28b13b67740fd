package io.verbena.runtime.comm;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.pml.Pml;
import org.junit.jupiter.api.Test;

class ContextPoolTest {
    @Test
    void goesRoundTheWholeSpaceBeforeReusingABlockAndSkipsThoseInUse() {
        ContextPool pool = new ContextPool();
        int held = pool.take();
        int first = pool.take();
        pool.release(first);
        int last = first;
        for (int context = pool.take(); context > last; context = pool.take()) {
            pool.release(context);
            last = context;
        }
        assertThat(Pml.MAX_CONTEXT - (last + CommCore.STREAMS - 1))
                .as("left over")
                .isBetween(0, CommCore.STREAMS - 1);
        assertThat(pool.take()).isEqualTo(held + 2 * CommCore.STREAMS);
    }

    @Test
    void hasNoneWhenItIsEmptyUntilOneComesBack() {
        ContextPool pool = new ContextPool();
        for (int i = 0; i < (Pml.MAX_CONTEXT + 1) / CommCore.STREAMS; i++) {
            pool.take();
        }
        assertThat(pool.take()).isEqualTo(ContextPool.NONE);
        pool.release(ContextPool.NONE);
        assertThat(pool.take()).isEqualTo(ContextPool.NONE);
        pool.release(CommCore.STREAMS);
        assertThat(pool.take()).isEqualTo(CommCore.STREAMS);
    }
}
