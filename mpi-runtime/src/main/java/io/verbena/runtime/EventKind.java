package io.verbena.runtime;

import java.util.List;

/** The kinds of event that MPI_T offers. */
public enum EventKind {
    CALL("mpi_call", "A call of the application's into MPI is about to return.", "function caller nanoseconds"),
    COMM_CREATED("mpi_comm_created", "A communicator has been made.", "id rank size"),
    COMM_FREED("mpi_comm_freed", "A communicator is being freed.", "id rank size"),
    UNEXPECTED(
            "pml_ob1_unexpected_message",
            "A message of the application's has arrived before its receive.",
            "id source tag bytes"),
    THROTTLED(
            "pml_ob1_sender_throttled",
            "Unexpected messages have passed their limit, so that a peer's sends now wait for their receives.",
            "peer bytes");

    private final String fullName;
    private final String help;
    private final String fields;

    EventKind(String fullName, String help, String fields) {
        this.fullName = fullName;
        this.help = help;
        this.fields = fields;
    }

    public String fullName() {
        return fullName;
    }

    public String help() {
        return help;
    }

    /** The names of its values. */
    public List<String> fields() {
        return List.of(fields.split(" ", -1));
    }

    boolean isOfOb1() {
        return fullName.startsWith("pml_ob1_");
    }
}
