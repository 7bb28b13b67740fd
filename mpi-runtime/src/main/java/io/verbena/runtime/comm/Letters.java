package io.verbena.runtime.comm;

import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.FailureScope;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Messages between processes that need share no communicator. They travel on the set-up stream of {@code COMM_SELF}, which
 * has the same context in every process, and which only agreements share. They are matched here by a subject of any length, since an
 * {@code int} tag cannot tell all strings apart.
 */
final class Letters {
    private static final int TAG = 0;

    private final Instance instance;
    private final int context;

    /** Those that have been claimed from the PML and that no thread has taken, oldest first. */
    private final ArrayDeque<Letter> arrived = new ArrayDeque<>();

    private record Letter(ByteBuffer bytes, Operation receive) {}

    Letters(Communicators communicators) {
        instance = communicators.instance;
        context = communicators.self().context(CommCore.SET_UP);
    }

    /** Does not wait. */
    void send(Peer to, String subject, byte[] body) {
        byte[] head = headOf(subject);
        byte[] bytes = ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array();
        instance.pml()
                .send(to, context, 0, TAG, Payload.of(MemorySegment.ofArray(bytes)), false)
                .release();
    }

    /** Waits for the oldest letter with a subject, which must imply its sender. */
    byte[] receive(String subject, FailureScope scope) {
        Search search = new Search(headOf(subject));
        if (instance.engine().await(search, scope, false, ProgressEngine.FOREVER) != WaitResult.DONE) {
            throw Objects.requireNonNull(scope.failure());
        }
        return Objects.requireNonNull(search.body);
    }

    private void collect() {
        Pml pml = instance.pml();
        for (Envelope next = pml.claim(context, Pml.ANY, TAG); next != null; next = pml.claim(context, Pml.ANY, TAG)) {
            byte[] bytes = new byte[Math.toIntExact(next.bytes())];
            arrived.add(new Letter(
                    ByteBuffer.wrap(bytes), pml.receiveClaimed(next, Payload.of(MemorySegment.ofArray(bytes)))));
        }
    }

    private static byte[] headOf(String subject) {
        ByteBuffer head = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * subject.length());
        head.putInt(subject.length()).asCharBuffer().put(subject);
        return head.array();
    }

    private final class Search implements Awaitable {
        private final byte[] head;
        private byte @Nullable [] body;

        Search(byte[] head) {
            this.head = head;
        }

        @Override
        public boolean isDone() {
            collect();
            for (Iterator<Letter> letters = arrived.iterator(); body == null && letters.hasNext(); ) {
                Letter letter = letters.next();
                if (!letter.receive().isDone()) {
                    // It may have this subject, and must not be overtaken.
                    break;
                }
                byte[] bytes = letter.bytes().array();
                boolean whole = letter.receive().outcome() == Outcome.OK;
                if (whole
                        && bytes.length >= head.length
                        && Arrays.equals(bytes, 0, head.length, head, 0, head.length)) {
                    body = Arrays.copyOfRange(bytes, head.length, bytes.length);
                }
                if (body != null || !whole) {
                    letters.remove();
                    letter.receive().release();
                }
            }
            return body != null;
        }
    }
}
