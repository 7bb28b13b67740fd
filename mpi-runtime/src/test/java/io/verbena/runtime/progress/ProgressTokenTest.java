package io.verbena.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Assumptions;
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
