package io.verbena.btl.openib.connect;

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
 * kind:1  path:1  queue:1  count:1  rank:4  job:8  credit buffer:8  key:4  generation:4  number:4 ...  proof:16
 * </pre>
 *
 * @param queue for rdmacm, the queue that is being connected
 * @param generation see {@link ConnectableEndpoint#generation()}
 * @param numbers for udcm, those of the sender's {@link Wiring}
 */
record ConnectMessage(
        byte kind, Peer from, int path, int queue, long creditBuffer, int key, int generation, List<Integer> numbers) {
    static final byte REQUEST = 1;
    static final byte REPLY = 2;

    /** Asks the receiver to send the requests. */
    static final byte REVERSE_REQUEST = 3;

    private static final int FIXED_BYTES = 32;
    private static final int COUNT_AT = 3;

    /** rdmacm carries only 56 bytes in a request. */
    private static final int PROOF_BYTES = 16;

    static final int MAX_BYTES = FIXED_BYTES + Integer.BYTES * Wiring.MAX_NUMBERS + PROOF_BYTES;

    static byte[] encode(byte kind, Peer self, ConnectableEndpoint path, int queue, List<Integer> numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(FIXED_BYTES + Integer.BYTES * numbers.size() + PROOF_BYTES);
        bytes.put(kind).put((byte) path.portPair().index()).put((byte) queue).put((byte) numbers.size());
        bytes.putInt(self.rank())
                .putLong(self.job().id())
                .putLong(path.creditBuffer().address)
                .putInt(path.creditBuffer().remoteKey)
                .putInt(path.generation());
        for (int number : numbers) {
            bytes.putInt(number);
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
        int generation = bytes.getInt();
        List<Integer> numbers = new ArrayList<>();
        while (bytes.hasRemaining()) {
            numbers.add(bytes.getInt());
        }
        return from == null
                ? null
                : new ConnectMessage(kind, from, path, queue, creditBuffer, key, generation, numbers);
    }

    /** The path that this is for; null if there is none, or if it has left this generation behind, which the peer is then told. */
    @Nullable
    ConnectableEndpoint pathIn(ConnectableEndpoint.Directory paths) {
        ConnectableEndpoint found = paths.find(from, path);
        if (found == null || found.catchUp(generation)) {
            return found;
        }
        found.want();
        return null;
    }

    /** A message is good for one receiver only. */
    private static byte[] challenge(Peer receiver) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(receiver.rank()).array();
    }
}
