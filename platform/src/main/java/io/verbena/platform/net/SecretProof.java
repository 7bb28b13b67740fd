package io.verbena.platform.net;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * Shows, at the end of a message, that its sender knows a job's secret, which itself never travels. The proof is the
 * HMAC-SHA256 of a challenge and of the message before it, whole or cut short. javax.crypto's takes far longer to load.
 */
public final class SecretProof {
    public static final int BYTES = 32;

    private static final int BLOCK = 64;
    private static final int INNER_PAD = 0x36;
    private static final int OUTER_PAD = 0x5c;

    private SecretProof() {}

    /** Loads the hash, which the two ends of a first connection would otherwise do one after the other. */
    public static void prepare() {
        hmac(new byte[0], new byte[0], new byte[0], 0);
    }

    /**
     * Fills what remains of a buffer, at most {@link #BYTES}, with the proof of what it holds.
     *
     * @param secret at most 64 bytes
     * @param challenge what binds the message to its occasion, and is known to both ends
     */
    public static ByteBuffer sign(byte[] secret, byte[] challenge, ByteBuffer message) {
        byte[] signed = new byte[message.position()];
        message.get(0, signed);
        return message.put(hmac(secret, challenge, signed, signed.length), 0, message.remaining());
    }

    /** Whether a message has, after its first {@code length} bytes, the first {@code proofBytes} of their proof. */
    public static boolean verify(byte[] secret, byte[] challenge, byte[] message, int length, int proofBytes) {
        return message.length >= length + proofBytes
                && MessageDigest.isEqual(
                        Arrays.copyOf(hmac(secret, challenge, message, length), proofBytes),
                        Arrays.copyOfRange(message, length, length + proofBytes));
    }

    private static byte[] hmac(byte[] secret, byte[] challenge, byte[] message, int length) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            sha.update(padded(secret, INNER_PAD));
            sha.update(challenge);
            sha.update(message, 0, length);
            byte[] inner = sha.digest();
            sha.update(padded(secret, OUTER_PAD));
            return sha.digest(inner);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    private static byte[] padded(byte[] secret, int pad) {
        byte[] block = new byte[BLOCK];
        Arrays.fill(block, (byte) pad);
        for (int i = 0; i < secret.length; i++) {
            block[i] ^= secret[i];
        }
        return block;
    }
}
