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
 * The three messages that open a connection. Each side proves that it knows the secret of the answerer's job, which
 * itself never travels.
 *
 * <pre>
 * answerer                                                      caller
 *    | -- greeting: magic, nonce -----------------------------------> |
 *    | &lt;- hello: magic, caller's name, answerer's name, nonce, proof - |
 *    | -- verdict: one byte, proof ---------------------------------> |
 * </pre>
 *
 * A name is a job id and a rank. The challenge of a {@link SecretProof} is the previous message.
 */
final class Handshake {
    /** "Verbena", and the version of this protocol and of {@link Frame}. */
    private static final long MAGIC = 0x56657262656E6101L;

    private static final int NONCE_BYTES = 16;

    private static final int NAME_BYTES = Long.BYTES + Integer.BYTES;
    private static final int CALLER = Long.BYTES;
    private static final int ANSWERER = CALLER + NAME_BYTES;

    static final int GREETING_BYTES = Long.BYTES + NONCE_BYTES;
    static final int HELLO_BYTES = ANSWERER + NAME_BYTES + NONCE_BYTES + SecretProof.BYTES;
    static final int VERDICT_BYTES = 1 + SecretProof.BYTES;

    static final byte ACCEPTED = 1;
    /** The answerer is dialling the caller too, or has not been told of the caller's job yet. */
    static final byte NOT_NOW = 2;
    /** The caller wanted another process, or lacks the secret. This verdict bears no proof. */
    static final byte REFUSED = 3;

    private Handshake() {}

    static ByteBuffer greeting() {
        return ByteBuffer.allocate(GREETING_BYTES).putLong(MAGIC).put(LocalHost.randomBytes(NONCE_BYTES));
    }

    static ByteBuffer hello(ByteBuffer greeting, Peer caller, Peer answerer) {
        ByteBuffer hello = ByteBuffer.allocate(HELLO_BYTES)
                .putLong(MAGIC)
                .putLong(caller.job().id())
                .putInt(caller.rank())
                .putLong(answerer.job().id())
                .putInt(answerer.rank())
                .put(LocalHost.randomBytes(NONCE_BYTES));
        return SecretProof.sign(answerer.job().secret(), greeting.array(), hello);
    }

    static ByteBuffer verdict(ByteBuffer hello, Job job, byte verdict) {
        ByteBuffer message = ByteBuffer.allocate(VERDICT_BYTES).put(verdict);
        return verdict == REFUSED ? message : SecretProof.sign(job.secret(), hello.array(), message);
    }

    /** Whether what has come so far of a greeting or a hello could be the start of one. */
    static boolean startsWell(ByteBuffer message) {
        return message.position() < Long.BYTES || message.getLong(0) == MAGIC;
    }

    static boolean isFor(ByteBuffer hello, Peer self) {
        return hello.getLong(ANSWERER) == self.job().id() && hello.getInt(ANSWERER + Long.BYTES) == self.rank();
    }

    static @Nullable Peer caller(ByteBuffer hello, PeerTable peers) {
        return peers.find(hello.getLong(CALLER), hello.getInt(CALLER + Long.BYTES));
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
