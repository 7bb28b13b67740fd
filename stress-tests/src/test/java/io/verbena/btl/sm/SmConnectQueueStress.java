package io.verbena.btl.sm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.verbena.btl.sm.SmConnectQueue.Entry;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Two peers connect at once, and one of them is also the owner, which must find each entry whole and once. */
@JCStressTest
@Outcome(
        id = {"1, 2", "2, 1"},
        expect = ACCEPTABLE,
        desc = "Both entries, in either order.")
@Outcome(expect = FORBIDDEN, desc = "An entry is lost, repeated or torn.")
@State
public class SmConnectQueueStress {
    private final MemorySegment memory = Arena.ofAuto().allocate(SmConnectQueue.bytesFor(2), SmRing.LINE);
    private final SmConnectQueue owner = new SmConnectQueue(memory.address(), 2);
    private final SmConnectQueue peer = new SmConnectQueue(memory.address(), 2);
    private final long[] taken = new long[3];
    private int count;

    @Actor
    public void connect() {
        peer.offer(new Entry(1, 1, 1));
    }

    @Actor
    public void connectAndAccept() {
        owner.offer(new Entry(2, 2, 2));
        for (int polls = 0; polls < 100; polls++) {
            accept();
        }
    }

    @Arbiter
    public void acceptTheRest(JJ_Result result) {
        accept();
        result.r1 = taken[0];
        result.r2 = taken[1];
    }

    private void accept() {
        while (owner.hasEntry()) {
            Entry entry = owner.take();
            taken[count++] = entry.jobId() == entry.ring() && entry.rank() == entry.ring() ? entry.ring() : -1;
        }
    }
}
