package io.verbena.spi.job;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** The processes that were started together: this one's {@code COMM_WORLD}, or one met by spawn or connect. */
public final class Job {
    /** Length of a job's secret. */
    public static final int SECRET_BYTES = 32;

    private final long id;
    private final byte[] secret;
    private final int size;
    private final int firstPeerId;
    private final AtomicInteger users = new AtomicInteger();

    Job(long id, byte[] secret, int size, int firstPeerId) {
        this.id = id;
        this.secret = secret.clone();
        this.size = size;
        this.firstPeerId = firstPeerId;
    }

    /** Random, the same in every process, and no secret: with a rank, it names a peer on the wire. */
    public long id() {
        return id;
    }

    /** What a process must prove that it knows, to open a connection to a member of this job. */
    public byte[] secret() {
        return secret.clone();
    }

    public int size() {
        return size;
    }

    /** Counts one use of this job by a communicator in, with 1, or out, with -1. */
    public void countUser(int change) {
        users.addAndGet(change);
    }

    /** Whether the death of one of its processes concerns this one. False once it has been disconnected from. */
    public boolean isInUse() {
        return users.get() > 0;
    }

    /** The {@link Peer#id()} of one of this job's ranks. */
    public int peerId(int rank) {
        return firstPeerId + Objects.checkIndex(rank, size);
    }
}
