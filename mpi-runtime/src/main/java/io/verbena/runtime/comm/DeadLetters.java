package io.verbena.runtime.comm;

import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Throws away the messages that nobody will receive, on communicators that have failed or been freed. The sender of a long
 * one would otherwise wait for ever, and not every PML can cancel a send.
 */
final class DeadLetters {
    private static final int MOST_FREED = 256;
    private static final int LOOKS_A_TURN = 8;

    private final Pml pml;
    private final Communicators communicators;
    private final SequencedSet<Integer> blocks = new LinkedHashSet<>();
    private final SequencedSet<Integer> freed = new LinkedHashSet<>();
    private final Payload nothing = new Payload();

    DeadLetters(Pml pml, Communicators communicators) {
        this.pml = pml;
        this.communicators = communicators;
    }

    void watch(int block) {
        blocks.addFirst(block);
    }

    /** Another member may learn of a fault only after this one has freed the communicator. */
    void watchFreed(int block) {
        watch(block);
        freed.add(block);
        if (freed.size() > MOST_FREED) {
            forget(freed.getFirst());
        }
    }

    void forget(int block) {
        blocks.remove(block);
        freed.remove(block);
    }

    /** Returns how many it threw away. */
    int sweep() {
        int found = 0;
        for (int left = Math.min(LOOKS_A_TURN, blocks.size()); left > 0 && !blocks.isEmpty(); left--) {
            int block = blocks.removeFirst();
            blocks.add(block);
            CommCore comm = communicators.owning(block);
            for (int stream = 0; stream < CommCore.STREAMS; stream++) {
                if (comm == null || comm.isDead(stream)) {
                    found += empty(block + stream);
                }
            }
            if (comm != null) {
                comm.failLateReceives();
            }
        }
        return found;
    }

    private int empty(int context) {
        int found = 0;
        for (Envelope letter; (letter = pml.claim(context, Pml.ANY, Pml.ANY)) != null; found++) {
            pml.receiveClaimed(letter, nothing).release();
        }
        return found;
    }
}
