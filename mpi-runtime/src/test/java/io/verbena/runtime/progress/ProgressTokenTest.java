package io.verbena.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ProgressTokenTest {
    private final ProgressToken token = new ProgressToken(3);
    private long guarded;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noUpdateIsLostWhileThreadsWinAndLoseTheBias(boolean biased) throws Exception {
        if (biased) {
            ProcessBarrier barrier = ProcessBarrier.open();
            Assumptions.assumeTrue(barrier != null, "this kernel has no membarrier");
            token.biasWith(barrier);
        }
        long counted = 0;
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            for (Future<Long> updates :
                    threads.invokeAll(List.<Callable<Long>>of(this::application, this::application, this::helper))) {
                counted += updates.get();
            }
        }
        assertThat(guarded).isEqualTo(counted);
    }

    @Test
    void winningTheBiasBackFromTheHelperMakesNoGarbage() throws Exception {
        ProcessBarrier barrier = ProcessBarrier.open();
        Assumptions.assumeTrue(barrier != null, "this kernel has no membarrier");
        token.biasWith(barrier);
        ThreadMXBean counter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        try (ExecutorService helper = Executors.newSingleThreadExecutor()) {
            for (int round = 0; round < 10; round++) {
                long before = counter.getCurrentThreadAllocatedBytes();
                for (int call = 0; call < 10; call++) {
                    token.acquire();
                    token.release();
                }
                least = Math.min(least, counter.getCurrentThreadAllocatedBytes() - before);

                token.acquire();
                assertThat(token.isFree()).as("held by the bias alone").isTrue();
                assertThat(helper.submit(token::tryAcquire).get()).isFalse();
                token.release();
                assertThat(helper.submit(token::tryAcquire).get()).isTrue();
                helper.submit(token::release).get();
            }
        }
        assertThat(least).isZero();
    }

    private long application() {
        long updates = 0;
        for (int i = 0; i < 300_000; i++) {
            token.acquire();
            token.acquire();
            if (i % 7 == 0) {
                token.resume(token.suspend());
            }
            token.release();
            updates += update();
            token.release();
        }
        return updates;
    }

    private long helper() {
        long updates = 0;
        for (int i = 0; i < 300_000; i++) {
            if (token.tryAcquire()) {
                updates += update();
                token.release();
            }
        }
        return updates;
    }

    private int update() {
        long before = guarded;
        Thread.onSpinWait();
        VarHandle.fullFence();
        guarded = before + 1;
        return 1;
    }
}
