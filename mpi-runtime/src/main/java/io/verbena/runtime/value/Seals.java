package io.verbena.runtime.value;

import io.verbena.platform.net.SecretProof;
import io.verbena.runtime.comm.Communicator;
import io.verbena.spi.job.Job;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Marks the encoding of an object as made by a member of a communicator. Decoding can run any class's code, and UCX's
 * listeners let anyone connect, so nothing is decoded without a seal, which takes a job's secret to make.
 */
public final class Seals {
    /** The bytes at the start of an encoding that the seal takes. */
    public static final int BYTES = 16;

    private final byte[] own;

    /** A merged communicator has members of several jobs. */
    private final Map<Long, byte[]> byJob = new HashMap<>();

    private final Communicator comm;

    Seals(Communicator comm) {
        this.comm = comm;
        own = sealOf(comm.instance().context().self().job());
    }

    public void seal(byte[] encoding) {
        System.arraycopy(own, 0, encoding, 0, BYTES);
    }

    public boolean isSealed(byte[] encoding) {
        byte[] found = Arrays.copyOf(encoding, BYTES);
        if (MessageDigest.isEqual(own, found)) {
            return true;
        }
        if (byJob.isEmpty()) {
            for (int rank = 0; rank < comm.size(); rank++) {
                Job job = comm.peer(rank).job();
                byJob.computeIfAbsent(job.id(), _ -> sealOf(job));
            }
        }
        return byJob.values().stream().anyMatch(seal -> MessageDigest.isEqual(seal, found));
    }

    private static byte[] sealOf(Job job) {
        return SecretProof.sign(job.secret(), "values".getBytes(StandardCharsets.US_ASCII), ByteBuffer.allocate(BYTES))
                .array();
    }
}
