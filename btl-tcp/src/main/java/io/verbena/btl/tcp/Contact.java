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
record Contact(InetSocketAddress socket, int interfaceIndex) {
    private static final int MAX_BYTES = 1 + 16 + Character.BYTES + Integer.BYTES;

    InetAddress address() {
        return socket.getAddress();
    }

    static byte[] encode(List<Contact> contacts) {
        ByteBuffer out = ByteBuffer.allocate(contacts.size() * MAX_BYTES);
        for (Contact contact : contacts) {
            byte[] address = contact.address().getAddress();
            out.put((byte) address.length)
                    .put(address)
                    .putChar((char) contact.socket.getPort())
                    .putInt(contact.interfaceIndex);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Where a peer listens; nowhere if it has not opened this BTL. */
    static List<Contact> of(Peer peer) {
        List<Contact> contacts = new ArrayList<>();
        ByteBuffer in =
                ByteBuffer.wrap(Objects.requireNonNullElse(peer.card().get(TcpComponent.CARD_KEY), new byte[0]));
        while (in.hasRemaining()) {
            byte[] address = new byte[in.get()];
            in.get(address);
            try {
                contacts.add(new Contact(
                        new InetSocketAddress(InetAddress.getByAddress(address), in.getChar()), in.getInt()));
            } catch (java.net.UnknownHostException wrongLength) {
                throw new UncheckedIOException(wrongLength);
            }
        }
        return contacts;
    }

    @Override
    public String toString() {
        return address().getHostAddress() + " port " + socket.getPort();
    }
}
