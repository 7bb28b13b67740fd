package io.verbena.runtime.dynamic;

import io.verbena.platform.linux.LocalHost;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A connection to or from a port. Jobs' secrets cross it, so each frame is sealed with the port's key. Calls block; one
 * thread may send while another receives.
 *
 * <pre>
 * caller                               owner of the port
 *   | &lt;------- a nonce each ----------&gt; |
 *   | ---- empty frame: has the key --&gt; |
 *   | &lt;--- empty frame: so has this --- |   and the caller is queued
 *   | &lt;--- empty frame: your turn ----- |   in accept
 *   | ---- empty frame: still here ---&gt; |
 *   | &lt;------- the leaders' swaps ----&gt; |
 *   | &lt;--- empty frame: goodbye ------&gt; |   from whichever finalizes first
 * </pre>
 */
final class PortConnection implements Closeable {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final Socket socket;
    private final boolean caller;
    private final SecretKeySpec key;
    private final DataInputStream in;
    private final byte[] ownNonce = LocalHost.randomBytes(NONCE_BYTES);
    private final byte[] otherNonce = new byte[NONCE_BYTES];
    private long sent;
    private long received;

    /** Goes as far as the proof that both ends have the key. */
    PortConnection(Socket socket, String key, boolean caller, int timeoutMillis) throws IOException {
        this.socket = socket;
        this.caller = caller;
        this.key = new SecretKeySpec(HexFormat.of().parseHex(key), "AES");
        in = new DataInputStream(socket.getInputStream());
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(timeoutMillis);
        socket.getOutputStream().write(ownNonce);
        in.readFully(otherNonce);
        if (caller) {
            signal();
        }
        awaitSignal();
        if (!caller) {
            signal();
        }
        socket.setSoTimeout(0);
    }

    /** The caller's side of {@link #giveTurn}. A timeout of 0 is none. */
    PortConnection awaitTurn(int timeoutMillis) throws IOException {
        socket.setSoTimeout(timeoutMillis);
        awaitSignal();
        signal();
        socket.setSoTimeout(0);
        return this;
    }

    /** Fails if the caller has given up. */
    void giveTurn() throws IOException {
        signal();
        awaitSignal();
    }

    /** The ends take turns, since long frames sent at once could fill both directions. */
    byte[] swap(byte[] own) throws IOException {
        if (caller) {
            send(own);
        }
        byte[] other = receive(Integer.MAX_VALUE);
        if (!caller) {
            send(own);
        }
        return other;
    }

    void signal() throws IOException {
        send(new byte[0]);
    }

    void awaitSignal() throws IOException {
        receive(TAG_BYTES);
    }

    private void send(byte[] plain) throws IOException {
        byte[] sealed = crypt(Cipher.ENCRYPT_MODE, plain, ownNonce, otherNonce, sent++, caller);
        socket.getOutputStream()
                .write(ByteBuffer.allocate(Integer.BYTES + sealed.length)
                        .putInt(sealed.length)
                        .put(sealed)
                        .array());
    }

    private byte[] receive(int limit) throws IOException {
        int length = in.readInt();
        if (length < TAG_BYTES || length > limit) {
            throw new IOException("something other than a Verbena process is at the other end");
        }
        byte[] sealed = new byte[length];
        in.readFully(sealed);
        return crypt(Cipher.DECRYPT_MODE, sealed, otherNonce, ownNonce, received++, !caller);
    }

    /** A frame opens only at its own place, on its own connection, and in its own direction. */
    private byte[] crypt(
            int mode, byte[] data, byte[] senderNonce, byte[] receiverNonce, long number, boolean fromCaller)
            throws IOException {
        ByteBuffer vector = ByteBuffer.wrap(senderNonce.clone());
        vector.putLong(0, vector.getLong(0) + number);
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, vector.array()));
            cipher.updateAAD(receiverNonce);
            cipher.updateAAD(new byte[] {(byte) (fromCaller ? 1 : 0)});
            return cipher.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw new IOException("the other end does not have the port's key", e);
        }
    }

    @Override
    public void close() {
        discard(socket);
    }

    /** Closes something whose failure to close would leave nothing to do. */
    static void discard(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }
}
