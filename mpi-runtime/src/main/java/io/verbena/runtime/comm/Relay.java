package io.verbena.runtime.comm;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;

/** Carries byte strings whose length only the sender knows, while a communicator is being made. All of it blocks. */
public final class Relay {
    private Relay() {}

    /** Collective over an intracommunicator. Returns the root's bytes; those of the others are ignored. */
    public static byte[] broadcast(Communicator comm, int root, byte[] bytes) {
        int tag = comm.nextConstructionTag();
        int place = Math.floorMod(comm.rank() - root, comm.size());
        int span = span(comm, place);
        byte[] data =
                place == 0 ? bytes : receive(comm, Communicator.CONSTRUCTION, rankAt(comm, root, place - span), tag);
        for (int step = span / 2; step > 0; step /= 2) {
            if (place + step < comm.size()) {
                finish(
                        comm,
                        comm.send(
                                Communicator.CONSTRUCTION,
                                rankAt(comm, root, place + step),
                                tag,
                                payload(data),
                                false));
            }
        }
        return data;
    }

    /**
     * Collective over an intracommunicator. Returns to the root the bytes of all members end to end: its own first, then
     * round the ranks.
     */
    public static byte[] gather(Communicator comm, int root, byte[] bytes) {
        int tag = comm.nextConstructionTag();
        int place = Math.floorMod(comm.rank() - root, comm.size());
        int span = span(comm, place);
        ByteArrayOutputStream gathered = new ByteArrayOutputStream();
        gathered.writeBytes(bytes);
        for (int step = 1; step < span && place + step < comm.size(); step *= 2) {
            gathered.writeBytes(receive(comm, Communicator.CONSTRUCTION, rankAt(comm, root, place + step), tag));
        }
        byte[] all = gathered.toByteArray();
        if (place > 0) {
            finish(
                    comm,
                    comm.send(Communicator.CONSTRUCTION, rankAt(comm, root, place - span), tag, payload(all), false));
        }
        return all;
    }

    /** Sends bytes to one process on the application's stream, and returns those that it sends back. */
    public static byte[] swap(Communicator comm, int rank, int tag, byte[] bytes) {
        Operation send = comm.send(Communicator.POINT_TO_POINT, rank, tag, payload(bytes), false);
        byte[] reply = receive(comm, Communicator.POINT_TO_POINT, rank, tag);
        finish(comm, send);
        return reply;
    }

    /** How many places the subtree at this place of a binomial tree could hold. */
    private static int span(Communicator comm, int place) {
        return place == 0 ? 2 * Integer.highestOneBit(comm.size()) : Integer.lowestOneBit(place);
    }

    private static int rankAt(Communicator comm, int root, int place) {
        return (root + place) % comm.size();
    }

    private static byte[] receive(Communicator comm, int stream, int rank, int tag) {
        Pml pml = comm.instance().pml();
        Envelope message = pml.claim(comm.context(stream), rank, tag);
        for (long idle = 0; message == null; message = pml.claim(comm.context(stream), rank, tag)) {
            idle = comm.instance().engine().step(idle);
        }
        byte[] bytes = new byte[Math.toIntExact(message.bytes())];
        finish(comm, pml.receiveClaimed(message, payload(bytes)));
        return bytes;
    }

    private static void finish(Communicator comm, Operation operation) {
        comm.instance().engine().await(operation);
        operation.release();
    }

    private static Payload payload(byte[] bytes) {
        return new Payload().setBytes(Memory.of(MemorySegment.ofArray(bytes)), 0, bytes.length);
    }
}
