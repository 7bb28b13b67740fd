package io.verbena.runtime.coll.schedule;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;

/** Whoever sees a collective's flag raised sees the call's size and data too, beside the flag or in another line. */
@JCStressTest
@Outcome(id = "7, 1, 2", expect = ACCEPTABLE, desc = "All that came before the flag.")
@Outcome(expect = FORBIDDEN, desc = "The flag overtook what it publishes.")
@State
public class FlagsStress {
    private final MemorySegment memory = Arena.ofAuto().allocate(2L * Flags.LINE, Flags.LINE);
    private final long flag = memory.address();
    private final long shortData = flag + Flags.dataOffset(8);
    private final long longData = flag + Flags.dataOffset(100);
    private volatile boolean waiting;

    @Actor
    public void writer() {
        while (!waiting) {
            Thread.onSpinWait();
        }
        RawMemory.putLong(shortData, 1);
        RawMemory.putLong(longData, 2);
        Flags.raise(flag, 1, 7);
    }

    @Actor
    public void reader(JJJ_Result result) {
        waiting = true;
        while (!Flags.isRaised(flag, 1)) {
            // No pause, which would keep the compiler from hoisting a load that lacks its ordering.
        }
        result.r1 = Flags.callBytes(flag);
        result.r2 = RawMemory.getLong(shortData);
        result.r3 = RawMemory.getLong(longData);
    }
}
