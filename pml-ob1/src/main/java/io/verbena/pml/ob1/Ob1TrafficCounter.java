package io.verbena.pml.ob1;

import io.verbena.mca.PerfVariables;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One MPI_T view of the messages that one transport has carried, by peer. */
final class Ob1TrafficCounter implements IntToLongFunction {
    private final String transport;
    private final @Nullable Ob1Proc[] byWorldRank;
    private final boolean sent;
    private final boolean bytes;

    private Ob1TrafficCounter(String transport, @Nullable Ob1Proc[] byWorldRank, boolean sent, boolean bytes) {
        this.transport = transport;
        this.byWorldRank = byWorldRank;
        this.sent = sent;
        this.bytes = bytes;
    }

    static void publish(PerfVariables variables, String transport, @Nullable Ob1Proc[] byWorldRank) {
        for (boolean sent : new boolean[] {true, false}) {
            for (boolean bytes : new boolean[] {false, true}) {
                variables.addPerPeer(
                        "btl_" + transport + (bytes ? "_bytes" : "_messages") + (sent ? "_sent" : "_received"),
                        (bytes ? "Bytes of the messages " : "Messages ") + (sent ? "sent to" : "received from")
                                + " each rank over " + transport + ", those of collectives included.",
                        new Ob1TrafficCounter(transport, byWorldRank, sent, bytes));
            }
        }
    }

    @Override
    public long applyAsLong(int rank) {
        Ob1Proc proc = byWorldRank[rank];
        if (proc == null || !proc.transport.equals(transport)) {
            return 0;
        }
        if (sent) {
            return bytes ? proc.bytesSent : proc.messagesSent;
        }
        return bytes ? proc.bytesReceived : proc.messagesReceived;
    }
}
