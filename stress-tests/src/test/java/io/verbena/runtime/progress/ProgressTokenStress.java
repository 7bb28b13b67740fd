package io.verbena.runtime.progress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.Objects;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** No two threads hold the token at once, and each sees what the last holder wrote. */
public final class ProgressTokenStress {
    private static final ProcessBarrier BARRIER = Objects.requireNonNull(ProcessBarrier.open(), "no membarrier");

    private ProgressTokenStress() {}

    /** A counter that an owner raises without pause until a rival has raised it a few times. */
    static class Guarded {
        static final int RIVAL_TURNS = 4;

        final ProgressToken token = new ProgressToken(1);

        /** Apart from each other and from the token, so that a store to one waits while another is read. */
        private final long[] words = new long[64];

        private int ownerTurns;
        private volatile boolean started;
        volatile boolean rivalDone;

        /** The first turns earn the bias, if there is one to earn. */
        final void own(boolean nested) {
            do {
                token.acquire();
                if (nested) {
                    token.acquire();
                    token.resume(token.suspend());
                    token.release();
                }
                increment();
                token.release();
                if (++ownerTurns == 3) {
                    started = true;
                }
                // Leaves the token alone now and then, or a rival would seldom find it free.
                for (int pauses = ownerTurns & 3; pauses > 0; pauses--) {
                    Thread.onSpinWait();
                }
            } while (!rivalDone);
        }

        final void awaitOwner() {
            while (!started) {
                Thread.onSpinWait();
            }
        }

        final void increment() {
            long before = words[32];
            Thread.onSpinWait();
            words[32] = before + 1;
        }

        final void rival() {
            awaitOwner();
            for (int turn = 0; turn < RIVAL_TURNS; turn++) {
                token.acquire();
                increment();
                token.release();
            }
            rivalDone = true;
        }

        final int lostUpdates() {
            return (int) (ownerTurns + RIVAL_TURNS - words[32]);
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE, desc = "No update is lost.")
    @Outcome(expect = FORBIDDEN, desc = "Both held the token.")
    @State
    public static class Unbiased {
        private final Guarded guarded = new Guarded();

        @Actor
        public void owner() {
            guarded.own(true);
        }

        @Actor
        public void rival() {
            guarded.rival();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = guarded.lostUpdates();
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE, desc = "No update is lost.")
    @Outcome(expect = FORBIDDEN, desc = "The rival missed that the biased thread held the token.")
    @State
    public static class Revoked {
        private final Guarded guarded = new Guarded();

        @Actor
        public void owner() {
            guarded.token.biasWith(BARRIER);
            guarded.own(false);
        }

        @Actor
        public void rival() {
            guarded.rival();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = guarded.lostUpdates();
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE, desc = "No update is lost.")
    @Outcome(expect = FORBIDDEN, desc = "The helper thread got in while the biased thread held the token.")
    @State
    public static class TakenByHelper {
        private final Guarded guarded = new Guarded();

        @Actor
        public void owner() {
            guarded.token.biasWith(BARRIER);
            guarded.own(true);
        }

        @Actor
        public void helper() {
            guarded.awaitOwner();
            for (int turn = 0; turn < Guarded.RIVAL_TURNS; ) {
                if (guarded.token.tryAcquire()) {
                    guarded.increment();
                    guarded.token.release();
                    turn++;
                }
            }
            guarded.rivalDone = true;
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = guarded.lostUpdates();
        }
    }
}
