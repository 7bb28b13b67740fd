package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * PMI-1's framing: a request is one line of {@code key=value} words, and so is its answer.
 *
 * <p>A barrier and one other request may be open at once, since a rank in Finalize's barrier still serves its peers, and
 * may need the address of one. Whichever thread reads a line passes it to the one that waits for it.
 */
final class PmiConnection {
    static final String BARRIER = "cmd=barrier_in";

    /** Slurm takes all that one read gives it for one request, so the next keeps this far behind an open barrier. */
    private static final long BARRIER_LEAD_NANOS = 100_000_000;

    private final PmiLink link;
    private final Object writing = new Object();
    private final byte[] received = new byte[4096];
    private int position;
    private int limit;

    private final Exchange barrier = new Exchange();
    private final Exchange other = new Exchange();
    /** Guards the answers, and who is reading. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition lineRead = lock.newCondition();
    private boolean reading;
    private long barrierSentAt;

    /** One request and its answer. Its monitor admits one thread at a time. */
    private static final class Exchange {
        volatile boolean awaited;

        @Nullable
        Map<String, String> answer;
    }

    PmiConnection(PmiLink link) {
        this.link = link;
    }

    /** Sends a line that gets no answer. Works while another thread waits in {@link #ask}. */
    void tell(String line) {
        synchronized (writing) {
            try {
                link.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw lost(e);
            }
        }
    }

    /** Sends a request, and returns the fields of the answer. */
    Map<String, String> ask(String line) {
        if (line.equals(BARRIER)) {
            return passBarrier();
        }
        synchronized (other) {
            while (barrier.awaited && System.nanoTime() - barrierSentAt < BARRIER_LEAD_NANOS) {
                LockSupport.parkNanos(BARRIER_LEAD_NANOS / 100);
            }
            other.awaited = true;
            tell(line);
            return await(other);
        }
    }

    private Map<String, String> passBarrier() {
        synchronized (barrier) {
            synchronized (other) {
                barrier.awaited = true;
                tell(BARRIER);
                barrierSentAt = System.nanoTime();
            }
            return await(barrier);
        }
    }

    private Map<String, String> await(Exchange exchange) {
        lock.lock();
        try {
            while (exchange.answer == null) {
                if (reading) {
                    lineRead.awaitUninterruptibly();
                } else {
                    Map<String, String> fields = readUnlocked();
                    boolean ofBarrier = barrier.awaited && (!other.awaited || "barrier_out".equals(fields.get("cmd")));
                    Exchange answered = ofBarrier ? barrier : other;
                    answered.answer = fields;
                    answered.awaited = false;
                }
            }
            Map<String, String> answer = exchange.answer;
            exchange.answer = null;
            return answer;
        } finally {
            lock.unlock();
        }
    }

    private Map<String, String> readUnlocked() {
        reading = true;
        lock.unlock();
        try {
            return readFields();
        } finally {
            lock.lock();
            reading = false;
            lineRead.signalAll();
        }
    }

    private Map<String, String> readFields() {
        Map<String, String> fields = new HashMap<>();
        for (String word : readLine().split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                fields.put(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return fields;
    }

    void close() {
        try {
            link.close();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private String readLine() {
        StringBuilder line = new StringBuilder();
        while (true) {
            if (position == limit) {
                refill();
            }
            byte next = received[position++];
            if (next == '\n') {
                return line.toString();
            }
            line.append((char) next);
        }
    }

    private void refill() {
        try {
            int count = link.read(received);
            if (count < 0) {
                throw new EOFException("it closed the connection");
            }
            position = 0;
            limit = count;
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private static VerbenaException lost(IOException cause) {
        return new VerbenaException(
                "lost the launcher: " + cause.getMessage(), "Look for its own message, which gives the cause.", cause);
    }
}
