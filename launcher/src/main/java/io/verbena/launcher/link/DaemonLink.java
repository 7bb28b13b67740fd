package io.verbena.launcher.link;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Carries messages over the standard input and output of a daemon, so that no port is opened, or else over a socket.
 *
 * <p>A message is one marked line of Base64. It thus passes srun's line buffers, and whatever else a shell or a JVM
 * prints there is skipped. Both ends beat, so each notices when the other is cut off.
 */
public final class DaemonLink {
    /** A daemon prints a line of this and its version before anything else is sent. */
    public static final String GREETING = "@verbena-daemon ";

    private static final String MARK = "@verbena ";
    private static final int BEATS_PER_SECOND = 2;

    /** Is called from the link's threads. */
    public interface Listener {
        void received(RmlMessage message);

        /** The other end has closed the link. */
        void closed();

        /** The other end is of no more use; {@code why} completes a sentence about it. */
        void broken(String why);

        /** Whether to go on waiting for an end that has been silent for so long. */
        boolean outlastsSilence(int seconds);
    }

    private final BufferedReader in;
    private final OutputStream out;
    private final BlockingQueue<Optional<RmlMessage>> outgoing = new LinkedBlockingQueue<>();
    private final AtomicInteger silentBeats = new AtomicInteger();
    private volatile int timeoutSeconds;
    private volatile boolean closed;

    public DaemonLink(BufferedReader in, OutputStream out) {
        this.in = in;
        this.out = out;
        Threads.start("link writer", this::write);
    }

    /** Queues a message. If the link is down, the reading side is the one to report it. */
    public void send(RmlMessage message) {
        if (!closed) {
            outgoing.add(Optional.of(message));
        }
    }

    /** Sets how long the other end may be silent from now on; 0 is for ever. */
    public void setTimeout(int seconds) {
        silentBeats.set(0);
        timeoutSeconds = seconds;
    }

    /** Delivers messages until the link ends. */
    public void listen(Listener listener) {
        Thread heartbeat = Threads.start("link heartbeat", () -> beat(listener));
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                silentBeats.set(0);
                RmlMessage message = line.startsWith(MARK) && line.endsWith(".") ? decode(line) : null;
                if (message != null && !(message instanceof RmlMessage.Heartbeat)) {
                    listener.received(message);
                }
            }
            listener.closed();
        } catch (IOException | ClassNotFoundException | IllegalArgumentException | ClassCastException e) {
            listener.broken("sent something unreadable (" + e + "); it may be another build of Verbena");
        } finally {
            heartbeat.interrupt();
        }
    }

    /** Closes the outgoing stream, once what is queued has been sent. */
    public void close() {
        closed = true;
        outgoing.add(Optional.empty());
    }

    /** Counts beats, not time: if this process was itself suspended, the other end gets no blame for it. */
    private void beat(Listener listener) throws InterruptedException {
        while (true) {
            Thread.sleep(1000 / BEATS_PER_SECOND);
            send(new RmlMessage.Heartbeat());
            int seconds = timeoutSeconds;
            if (silentBeats.incrementAndGet() == seconds * BEATS_PER_SECOND + 1
                    && seconds > 0
                    && !listener.outlastsSilence(seconds)) {
                listener.broken("has been silent for " + seconds + " s");
                return;
            }
        }
    }

    private void write() throws InterruptedException {
        try (out) {
            for (Optional<RmlMessage> next = outgoing.take(); next.isPresent(); next = outgoing.take()) {
                out.write(encode(next.get()).getBytes(StandardCharsets.US_ASCII));
                out.flush();
            }
        } catch (IOException down) {
            closed = true;
            outgoing.clear();
        }
    }

    /** The full stop tells a whole line from one that its sender's death cut short. */
    private static String encode(RmlMessage message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(message);
        }
        return MARK + Base64.getEncoder().encodeToString(bytes.toByteArray()) + ".\n";
    }

    private static RmlMessage decode(String line) throws IOException, ClassNotFoundException {
        byte[] bytes = Base64.getDecoder().decode(line.substring(MARK.length(), line.length() - 1));
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            objects.setObjectInputFilter(ObjectInputFilter.Config.createFilter(
                    RmlMessage.class.getPackageName() + ".*;io.verbena.platform.**;java.util.*;java.lang.*;!*"));
            return (RmlMessage) objects.readObject();
        }
    }
}
