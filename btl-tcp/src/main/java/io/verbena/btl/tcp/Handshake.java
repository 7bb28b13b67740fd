package io.verbena.btl.tcp;

import io.verbena.platform.linux.LocalHost;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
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
 * A name is a job id and a rank. A proof is an HMAC of the previous message and of the rest of its own.
 */
final class Handshake {
    /** "Verbena", and the version of this protocol and of {@link Frame}. */
    private static final long MAGIC = 0x56657262656E6101L;

    private static final int NONCE_BYTES = 16;
    private static final int PROOF_BYTES = 32;
    private static final int NAME_BYTES = Long.BYTES + Integer.BYTES;
    private static final int CALLER = Long.BYTES;
    private static final int ANSWERER = CALLER + NAME_BYTES;
    private static final String ALGORITHM = "HmacSHA256";

    static final int GREETING_BYTES = Long.BYTES + NONCE_BYTES;
    static final int HELLO_BYTES = ANSWERER + NAME_BYTES + NONCE_BYTES + PROOF_BYTES;
    static final int VERDICT_BYTES = 1 + PROOF_BYTES;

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
        return hello.put(proof(answerer.job(), greeting, hello));
    }

    static ByteBuffer verdict(ByteBuffer hello, Job job, byte verdict) {
        ByteBuffer message = ByteBuffer.allocate(VERDICT_BYTES).put(verdict);
        return verdict == REFUSED ? message : message.put(proof(job, hello, message));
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
        byte[] claimed = new byte[PROOF_BYTES];
        message.get(message.capacity() - PROOF_BYTES, claimed);
        return MessageDigest.isEqual(claimed, proof(job, previous, message));
    }

    private static byte[] proof(Job job, ByteBuffer previous, ByteBuffer message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(job.secret(), ALGORITHM));
            mac.update(previous.duplicate().clear());
            mac.update(message.slice(0, message.capacity() - PROOF_BYTES));
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    static void send(SocketChannel socket, ByteBuffer message) throws IOException {
        if (socket.write(message.duplicate().clear()) < message.capacity()) {
            throw new IOException("a new socket had no room for the handshake");
        }
    }

    /** Reads on, and tells whether the message is whole. */
    static boolean receive(SocketChannel socket, ByteBuffer message) throws IOException {
        if (socket.read(message) < 0) {
            throw new EOFException("the other side hung up during the handshake");
        }
        return !message.hasRemaining();
    }
}
