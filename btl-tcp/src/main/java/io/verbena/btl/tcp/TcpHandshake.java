package io.verbena.btl.tcp;

import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.net.SecretProof;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The three messages that open a connection. Each side proves that it knows the secret of the server's job, which
 * itself never travels.
 *
 * <pre>
 * server                                                       client
 *    | -- challenge: magic, nonce ---------------------------------&gt; |
 *    | &lt;- request: magic, client's name, server's name, nonce, proof - |
 *    | -- reply: one byte, proof ----------------------------------&gt; |
 * </pre>
 *
 * A name is a job id and a rank. Each {@link SecretProof} covers the previous message too.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each message is a whole buffer on the heap.
final class TcpHandshake {
    /** "Verbena", and the version of this protocol and of {@link TcpFrame}. */
    private static final long MAGIC = 0x56657262656E6101L;

    private static final int NONCE_BYTES = 16;

    private static final int NAME_BYTES = Long.BYTES + Integer.BYTES;
    private static final int CLIENT = Long.BYTES;
    private static final int SERVER = CLIENT + NAME_BYTES;

    static final int CHALLENGE_BYTES = Long.BYTES + NONCE_BYTES;
    static final int REQUEST_BYTES = SERVER + NAME_BYTES + NONCE_BYTES + SecretProof.BYTES;
    static final int REPLY_BYTES = 1 + SecretProof.BYTES;

    static final byte ACCEPTED = 1;
    /** The server is connecting to the client too, or has not been told of the client's job yet. */
    static final byte TRY_AGAIN = 2;
    /** The client wanted another process, or lacks the secret. This reply bears no proof. */
    static final byte REFUSED = 3;

    private TcpHandshake() {}

    static ByteBuffer challenge() {
        return ByteBuffer.allocate(CHALLENGE_BYTES).putLong(MAGIC).put(LocalHost.randomBytes(NONCE_BYTES));
    }

    static ByteBuffer request(ByteBuffer challenge, Peer client, Peer server) {
        ByteBuffer request = ByteBuffer.allocate(REQUEST_BYTES)
                .putLong(MAGIC)
                .putLong(client.job().id())
                .putInt(client.rank())
                .putLong(server.job().id())
                .putInt(server.rank())
                .put(LocalHost.randomBytes(NONCE_BYTES));
        return SecretProof.sign(server.job().secret(), challenge.array(), request);
    }

    static ByteBuffer reply(ByteBuffer request, Job job, byte reply) {
        ByteBuffer message = ByteBuffer.allocate(REPLY_BYTES).put(reply);
        return reply == REFUSED ? message : SecretProof.sign(job.secret(), request.array(), message);
    }

    /** Whether what has come so far of a challenge or a request could be the start of one. */
    static boolean hasMagic(ByteBuffer message) {
        return message.position() < Long.BYTES || message.getLong(0) == MAGIC;
    }

    static boolean isFor(ByteBuffer request, Peer self) {
        return request.getLong(SERVER) == self.job().id() && request.getInt(SERVER + Long.BYTES) == self.rank();
    }

    static @Nullable Peer client(ByteBuffer request, PeerTable peers) {
        return peers.find(request.getLong(CLIENT), request.getInt(CLIENT + Long.BYTES));
    }

    static boolean isProved(Job job, ByteBuffer previous, ByteBuffer message) {
        int signed = message.capacity() - SecretProof.BYTES;
        return SecretProof.verify(job.secret(), previous.array(), message.array(), signed, SecretProof.BYTES);
    }

    static void send(NativeSocket socket, ByteBuffer message) throws IOException {
        if (socket.write(Memory.of(message), 0, message.capacity(), false) < message.capacity()) {
            throw new IOException("a new socket had no room for the handshake");
        }
    }

    /** Reads on, and tells whether the message is whole. */
    static boolean receive(NativeSocket socket, ByteBuffer message) throws IOException {
        message.position(message.position() + socket.read(Memory.of(message), message.position(), message.remaining()));
        return !message.hasRemaining();
    }
}
