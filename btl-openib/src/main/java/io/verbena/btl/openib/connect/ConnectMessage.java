package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.platform.net.SecretProof;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one end of a path tells the other, in network byte order.
 *
 * <pre>
 * kind:1  path:1  queue:1  count:1  rank:4  job:8  credit buffer:8  key:4  queue pair:4 ...  proof:16
 * </pre>
 *
 * @param queue for rdmacm, the queue that is being connected
 * @param queuePairs for udcm, the numbers of all the sender's
 */
record ConnectMessage(byte kind, Peer from, int path, int queue, long creditBuffer, int key, List<Integer> queuePairs) {
    static final byte REQUEST = 1;
    static final byte REPLY = 2;

    /** Asks the receiver to send the requests. */
    static final byte REVERSE_REQUEST = 3;

    private static final int FIXED_BYTES = 28;
    private static final int COUNT_AT = 3;

    /** rdmacm carries only 56 bytes in a request. */
    private static final int PROOF_BYTES = 16;

    static final int MAX_BYTES = FIXED_BYTES + Integer.BYTES * ReceiveQueues.MAX_QUEUES + PROOF_BYTES;

    static byte[] encode(byte kind, Peer self, ConnectableEndpoint path, int queue, List<QueuePair> queuePairs) {
        ByteBuffer bytes = ByteBuffer.allocate(FIXED_BYTES + Integer.BYTES * queuePairs.size() + PROOF_BYTES);
        bytes.put(kind).put((byte) path.portPair().index()).put((byte) queue).put((byte) queuePairs.size());
        bytes.putInt(self.rank())
                .putLong(self.job().id())
                .putLong(path.creditBuffer().address)
                .putInt(path.creditBuffer().remoteKey);
        for (QueuePair queuePair : queuePairs) {
            bytes.putInt(queuePair.number());
        }
        Peer to = path.portPair().peer();
        return SecretProof.sign(to.job().secret(), challenge(to), bytes).array();
    }

    /** Returns null for anything but a message to this rank from one that knows the job's secret. */
    static @Nullable ConnectMessage decode(byte[] received, PeerTable peers) {
        int length = received.length > COUNT_AT
                ? FIXED_BYTES + Integer.BYTES * Byte.toUnsignedInt(received[COUNT_AT])
                : FIXED_BYTES;
        Peer self = peers.self();
        if (!SecretProof.verify(self.job().secret(), challenge(self), received, length, PROOF_BYTES)) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(received, 0, length);
        byte kind = bytes.get();
        int path = Byte.toUnsignedInt(bytes.get());
        int queue = Byte.toUnsignedInt(bytes.get());
        int rank = bytes.position(COUNT_AT + 1).getInt();
        Peer from = peers.find(bytes.getLong(), rank);
        long creditBuffer = bytes.getLong();
        int key = bytes.getInt();
        List<Integer> queuePairs = new ArrayList<>();
        while (bytes.hasRemaining()) {
            queuePairs.add(bytes.getInt());
        }
        return from == null ? null : new ConnectMessage(kind, from, path, queue, creditBuffer, key, queuePairs);
    }

    /** A message is good for one receiver only. */
    private static byte[] challenge(Peer receiver) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(receiver.rank()).array();
    }
}
