package io.verbena.pml.ob1;

import io.verbena.mca.PerfVariables;
import java.util.function.LongSupplier;

/** One MPI_T view of the matching queues. */
enum QueueGauge {
    UNEXPECTED("pml_ob1_unexpected_msgq_length", "Messages that have arrived and that no receive has matched."),
    UNEXPECTED_BYTES("pml_ob1_unexpected_bytes", "Memory held by messages that no receive has matched."),
    POSTED("pml_ob1_posted_recvq_length", "Receives that no message has matched.");

    private final String variable;
    private final String help;

    QueueGauge(String variable, String help) {
        this.variable = variable;
        this.help = help;
    }

    private record Reader(QueueGauge gauge, Inbox inbox) implements LongSupplier {
        @Override
        public long getAsLong() {
            return switch (gauge) {
                case UNEXPECTED -> inbox.unexpected.size();
                case UNEXPECTED_BYTES -> inbox.throttle.bytes();
                case POSTED -> inbox.posted.size();
            };
        }
    }

    static void publish(PerfVariables variables, Inbox inbox) {
        for (QueueGauge gauge : values()) {
            variables.add(gauge.variable, gauge.help, new Reader(gauge, inbox));
        }
    }
}
