package io.verbena.pml.ob1;

import io.verbena.mca.PerfVariables;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What ob1 shows through MPI_T. The readers are no lambdas, since linking those would slow every rank's start. */
final class Ob1PerfVariables {
    private Ob1PerfVariables() {}

    static void addQueues(PerfVariables variables, Ob1Receiver receiver) {
        variables.add(
                "pml_ob1_unexpected_msgq_length",
                "Messages that have arrived and that no receive has matched.",
                new QueueReader(receiver, true, false));
        variables.add(
                "pml_ob1_unexpected_bytes",
                "Memory held by messages that no receive has matched.",
                new QueueReader(receiver, true, true));
        variables.add(
                "pml_ob1_posted_recvq_length",
                "Receives that no message has matched.",
                new QueueReader(receiver, false, false));
    }

    static void addTraffic(PerfVariables variables, String btl, @Nullable Ob1Proc[] byWorldRank) {
        for (boolean sent : new boolean[] {true, false}) {
            for (boolean bytes : new boolean[] {false, true}) {
                variables.addPerPeer(
                        "btl_" + btl + (bytes ? "_bytes" : "_messages") + (sent ? "_sent" : "_received"),
                        (bytes ? "Bytes of the messages " : "Messages ") + (sent ? "sent to" : "received from")
                                + " each rank over " + btl + ", those of collectives included.",
                        new TrafficReader(btl, byWorldRank, sent, bytes));
            }
        }
    }

    private record QueueReader(Ob1Receiver receiver, boolean unexpected, boolean bytes) implements LongSupplier {
        @Override
        public long getAsLong() {
            return bytes
                    ? receiver.flowControl.bytes()
                    : unexpected ? receiver.unexpected.size() : receiver.posted.size();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Readers are never compared.
    private record TrafficReader(String btl, @Nullable Ob1Proc[] byWorldRank, boolean sent, boolean bytes)
            implements IntToLongFunction {
        @Override
        public long applyAsLong(int rank) {
            Ob1Proc proc = byWorldRank[rank];
            if (proc == null || !proc.transport.equals(btl)) {
                return 0;
            }
            if (sent) {
                return bytes ? proc.bytesSent : proc.messagesSent;
            }
            return bytes ? proc.bytesReceived : proc.messagesReceived;
        }
    }
}
