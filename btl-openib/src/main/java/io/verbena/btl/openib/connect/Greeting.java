package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one end of a path tells the other, in network byte order.
 *
 * <pre>
 * kind:1  path:1  queue:1  count:1  rank:4  job:8  mailbox:8  key:4  queue pair:4 ...  proof:16
 * </pre>
 *
 * @param queue for rdmacm, the queue that is being connected
 * @param queuePairs for udcm, the numbers of all the sender's
 */
record Greeting(byte kind, Peer from, int path, int queue, long mailbox, int key, List<Integer> queuePairs) {
    static final byte REQUEST = 1;
    static final byte REPLY = 2;

    /** Asks the receiver to send the requests. */
    static final byte KNOCK = 3;

    private static final int FIXED_BYTES = 28;
    private static final int COUNT_AT = 3;
    private static final int PROOF_BYTES = 16;

    static final int MAX_BYTES = FIXED_BYTES + Integer.BYTES * ReceiveQueues.MAX_QUEUES + PROOF_BYTES;

    static byte[] encode(byte kind, Peer self, Connectable path, int queue, List<QueuePair> queuePairs) {
        ByteBuffer bytes = ByteBuffer.allocate(FIXED_BYTES + Integer.BYTES * queuePairs.size() + PROOF_BYTES);
        bytes.put(kind).put((byte) path.span().index()).put((byte) queue).put((byte) queuePairs.size());
        bytes.putInt(self.rank())
                .putLong(self.job().id())
                .putLong(path.mailbox().address)
                .putInt(path.mailbox().remoteKey);
        for (QueuePair queuePair : queuePairs) {
            bytes.putInt(queuePair.number());
        }
        return bytes.put(proof(path.span().peer(), bytes.array(), bytes.position()))
                .array();
    }

    /** Returns null for anything but a greeting to this rank from one that knows the job's secret. */
    static @Nullable Greeting decode(byte[] received, PeerTable peers) {
        int length = received.length > COUNT_AT
                ? FIXED_BYTES + Integer.BYTES * Byte.toUnsignedInt(received[COUNT_AT])
                : FIXED_BYTES;
        if (received.length < length + PROOF_BYTES
                || !MessageDigest.isEqual(
                        proof(peers.self(), received, length),
                        Arrays.copyOfRange(received, length, length + PROOF_BYTES))) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(received, 0, length);
        byte kind = bytes.get();
        int path = Byte.toUnsignedInt(bytes.get());
        int queue = Byte.toUnsignedInt(bytes.get());
        int rank = bytes.position(COUNT_AT + 1).getInt();
        Peer from = peers.find(bytes.getLong(), rank);
        long mailbox = bytes.getLong();
        int key = bytes.getInt();
        List<Integer> queuePairs = new ArrayList<>();
        while (bytes.hasRemaining()) {
            queuePairs.add(bytes.getInt());
        }
        return from == null ? null : new Greeting(kind, from, path, queue, mailbox, key, queuePairs);
    }

    /** A keyed hash, cut short so that it cannot be extended. javax.crypto's HMAC takes far longer to load. */
    private static byte[] proof(Peer receiver, byte[] bytes, int length) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(receiver.job().secret());
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(receiver.rank()).array());
            digest.update(bytes, 0, length);
            return Arrays.copyOf(digest.digest(), PROOF_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
