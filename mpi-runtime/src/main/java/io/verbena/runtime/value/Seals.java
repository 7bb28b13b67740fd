package io.verbena.runtime.value;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.comm.CommCore;
import io.verbena.spi.job.Job;
import java.util.HashMap;
import java.util.Map;

/**
 * Marks the encoding of an object as made by a member of a communicator. Decoding can run any class's code, and UCX's
 * listeners let anyone connect, so nothing is decoded without a seal, which takes a job's secret to make.
 */
@Hot(onFirstUse = true)
public final class Seals {
    /** The bytes at the start of an encoding that the seal takes. */
    public static final int BYTES = Job.SECRET_BYTES / 2;

    private final byte[] own;

    /** A merged communicator has members of several jobs. */
    private final Map<Long, byte[]> byJob = new HashMap<>();

    private final CommCore comm;

    Seals(CommCore comm) {
        this.comm = comm;
        own = sealOf(comm.instance().context().self().job());
    }

    public void seal(byte[] encoding) {
        System.arraycopy(own, 0, encoding, 0, BYTES);
    }

    public boolean isSealed(byte[] encoding) {
        return begins(encoding, own) || isOfAnotherJob(encoding);
    }

    @Cold
    private boolean isOfAnotherJob(byte[] encoding) {
        if (byJob.isEmpty()) {
            for (int rank = 0; rank < comm.size(); rank++) {
                Job job = comm.peer(rank).job();
                byJob.computeIfAbsent(job.id(), _ -> sealOf(job));
            }
        }
        return byJob.values().stream().anyMatch(seal -> begins(encoding, seal));
    }

    /** Takes as long wherever they differ. */
    @Hot
    private static boolean begins(byte[] encoding, byte[] seal) {
        int difference = encoding.length < BYTES ? 1 : 0;
        for (int i = 0; i < BYTES && i < encoding.length; i++) {
            difference |= encoding[i] ^ seal[i];
        }
        return difference == 0;
    }

    /** The secret's two random halves, combined: whoever sees a seal still lacks 128 bits. A hash takes 40 ms to load. */
    private static byte[] sealOf(Job job) {
        byte[] secret = job.secret();
        byte[] seal = new byte[BYTES];
        for (int i = 0; i < BYTES; i++) {
            seal[i] = (byte) (secret[i] ^ secret[BYTES + i]);
        }
        return seal;
    }
}
