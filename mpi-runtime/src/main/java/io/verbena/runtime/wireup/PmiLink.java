package io.verbena.runtime.wireup;

import java.io.IOException;

/** A stream of bytes to a PMI-1 server. One thread may read while another writes; interrupts do not close it. */
public interface PmiLink {
    /** Writes all of the bytes. */
    void write(byte[] bytes) throws IOException;

    /** Waits for at least one byte, and returns how many it stored, or -1 at the end of the stream. */
    int read(byte[] into) throws IOException;

    void close() throws IOException;
}
