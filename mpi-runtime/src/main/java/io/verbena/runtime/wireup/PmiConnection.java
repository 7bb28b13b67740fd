package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** PMI-1's framing: a request is one line of {@code key=value} words, and so is its answer. */
final class PmiConnection {
    private final PmiLink link;
    private final Object writing = new Object();
    private final byte[] received = new byte[4096];
    private int position;
    private int limit;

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
    synchronized Map<String, String> ask(String line) {
        tell(line);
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
                throw new java.io.EOFException("it closed the connection");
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
