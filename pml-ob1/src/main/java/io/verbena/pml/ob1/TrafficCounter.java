package io.verbena.pml.ob1;

import io.verbena.mca.PerfVariables;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One MPI_T view of the messages that one transport has carried, by peer. */
final class TrafficCounter implements IntToLongFunction {
    private final String transport;
    private final @Nullable Route[] byWorldRank;
    private final boolean sent;
    private final boolean bytes;

    private TrafficCounter(String transport, @Nullable Route[] byWorldRank, boolean sent, boolean bytes) {
        this.transport = transport;
        this.byWorldRank = byWorldRank;
        this.sent = sent;
        this.bytes = bytes;
    }

    static void publish(PerfVariables variables, String transport, @Nullable Route[] byWorldRank) {
        for (boolean sent : new boolean[] {true, false}) {
            for (boolean bytes : new boolean[] {false, true}) {
                variables.addPerPeer(
                        "btl_" + transport + (bytes ? "_bytes" : "_messages") + (sent ? "_sent" : "_received"),
                        (bytes ? "Bytes of the messages " : "Messages ") + (sent ? "sent to" : "received from")
                                + " each rank over " + transport + ", those of collectives included.",
                        new TrafficCounter(transport, byWorldRank, sent, bytes));
            }
        }
    }

    @Override
    public long applyAsLong(int rank) {
        Route route = byWorldRank[rank];
        if (route == null || !route.transport.equals(transport)) {
            return 0;
        }
        if (sent) {
            return bytes ? route.bytesSent : route.messagesSent;
        }
        return bytes ? route.bytesReceived : route.messagesReceived;
    }
}
