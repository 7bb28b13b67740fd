package io.verbena.junit;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Shows a job's standard error, and keeps its end for the report. */
final class ErrorTail extends OutputStream {
    private static final int KEPT_BYTES = 16 * 1024;

    private byte[] tail = {};
    private volatile boolean muted;

    /** What a job says as it is being stopped is no news. */
    void mute() {
        muted = true;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (!muted) {
            System.err.write(bytes, offset, length);
        }
        byte[] all = Arrays.copyOf(tail, tail.length + length);
        System.arraycopy(bytes, offset, all, tail.length, length);
        tail = Arrays.copyOfRange(all, Math.max(0, all.length - KEPT_BYTES), all.length);
    }

    @Override
    public synchronized String toString() {
        return new String(tail, StandardCharsets.UTF_8);
    }
}
