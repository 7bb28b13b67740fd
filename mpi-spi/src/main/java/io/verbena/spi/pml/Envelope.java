package io.verbena.spi.pml;

/** What is known of a message that has arrived and has not been received. */
public interface Envelope {
    /** The sender's rank in the communicator. */
    int source();

    int tag();

    long bytes();
}
