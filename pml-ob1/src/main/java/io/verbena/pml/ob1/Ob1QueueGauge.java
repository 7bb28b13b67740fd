package io.verbena.pml.ob1;

import io.verbena.mca.PerfVariables;
import java.util.function.LongSupplier;

/** One MPI_T view of the matching queues. */
enum Ob1QueueGauge {
    UNEXPECTED("pml_ob1_unexpected_msgq_length", "Messages that have arrived and that no receive has matched."),
    UNEXPECTED_BYTES("pml_ob1_unexpected_bytes", "Memory held by messages that no receive has matched."),
    POSTED("pml_ob1_posted_recvq_length", "Receives that no message has matched.");

    private final String variable;
    private final String help;

    Ob1QueueGauge(String variable, String help) {
        this.variable = variable;
        this.help = help;
    }

    private record Reader(Ob1QueueGauge gauge, Ob1Receiver receiver) implements LongSupplier {
        @Override
        public long getAsLong() {
            return switch (gauge) {
                case UNEXPECTED -> receiver.unexpected.size();
                case UNEXPECTED_BYTES -> receiver.flowControl.bytes();
                case POSTED -> receiver.posted.size();
            };
        }
    }

    static void publish(PerfVariables variables, Ob1Receiver receiver) {
        for (Ob1QueueGauge gauge : values()) {
            variables.add(gauge.variable, gauge.help, new Reader(gauge, receiver));
        }
    }
}
