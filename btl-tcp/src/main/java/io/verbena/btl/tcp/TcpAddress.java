package io.verbena.btl.tcp;

import io.verbena.spi.job.Peer;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Where a process listens: one item of its card. */
record TcpAddress(InetSocketAddress socket, int interfaceIndex) {
    private static final int MAX_BYTES = 1 + 16 + Character.BYTES + Integer.BYTES;

    InetAddress address() {
        return socket.getAddress();
    }

    static byte[] encode(List<TcpAddress> listeners) {
        ByteBuffer out = ByteBuffer.allocate(listeners.size() * MAX_BYTES);
        for (TcpAddress listener : listeners) {
            byte[] address = listener.address().getAddress();
            out.put((byte) address.length)
                    .put(address)
                    .putChar((char) listener.socket.getPort())
                    .putInt(listener.interfaceIndex);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Where a peer listens; nowhere if it has not opened this BTL. */
    static List<TcpAddress> of(Peer peer) {
        List<TcpAddress> listeners = new ArrayList<>();
        ByteBuffer in =
                ByteBuffer.wrap(Objects.requireNonNullElse(peer.card().get(TcpComponent.CARD_KEY), new byte[0]));
        while (in.hasRemaining()) {
            byte[] address = new byte[in.get()];
            in.get(address);
            try {
                listeners.add(new TcpAddress(
                        new InetSocketAddress(InetAddress.getByAddress(address), in.getChar()), in.getInt()));
            } catch (java.net.UnknownHostException wrongLength) {
                throw new UncheckedIOException(wrongLength);
            }
        }
        return listeners;
    }

    @Override
    public String toString() {
        return address().getHostAddress() + " port " + socket.getPort();
    }
}
