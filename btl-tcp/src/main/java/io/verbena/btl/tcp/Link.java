package io.verbena.btl.tcp;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** One connection whose handshake is over. */
final class Link {
    private final SocketChannel socket;
    private final TcpEndpoint endpoint;
    private final Links links;
    private final Stream stream;
    private final Inbox inbox;
    private final Outbox outbox;
    private final int bandwidth;
    /** How long this link has been kept busy by striping, in bytes over Mbit/s. */
    private double load;

    private boolean listedAsUnflushed;
    private long burstNumber = -1;
    private long sendsInBurst;

    Link(SocketChannel socket, TcpEndpoint endpoint, TcpBtl btl) throws IOException {
        this.socket = socket;
        this.endpoint = endpoint;
        links = btl.links();
        stream = new Stream(socket, btl.descriptors());
        inbox = new Inbox(stream, this, endpoint, btl);
        outbox = new Outbox(stream, btl.buffers());
        bandwidth = btl.network().bandwidthOf(socket);
    }

    SocketChannel socket() {
        return socket;
    }

    int descriptor() {
        return stream.descriptor();
    }

    void close() {
        stream.close();
        Network.discard(socket);
    }

    Outbox outbox() {
        return outbox;
    }

    int bandwidth() {
        return bandwidth;
    }

    /** What its load would be with this many bytes more. */
    double loadWith(long bytes) {
        return load + (double) bytes / bandwidth;
    }

    void setLoad(double load) {
        this.load = load;
    }

    @Hot
    boolean send(long header0, long header1, Payload payload, long position, int length) {
        // Listed first, since a failed copy leaves the outbox holding a buffer.
        listAsUnflushed();
        if (!outbox.append(header0, header1, payload, position, length)
                && !(outbox.flush() && outbox.append(header0, header1, payload, position, length))) {
            return false;
        }
        links.sent(this);
        return true;
    }

    /** Counts a send, and returns how many this link has had in the burst. */
    @Hot
    long countSend(long burst) {
        sendsInBurst = burst == burstNumber ? sendsInBurst + 1 : 1;
        burstNumber = burst;
        return sendsInBurst;
    }

    void put(TcpRdma.Piece piece) {
        outbox.add(piece);
        listAsUnflushed();
    }

    void oweAck() {
        outbox.oweAck();
        listAsUnflushed();
    }

    void acknowledged(long count) throws IOException {
        outbox.acknowledged(count);
    }

    private void listAsUnflushed() {
        if (!listedAsUnflushed) {
            listedAsUnflushed = true;
            links.addUnflushed(this);
        }
    }

    /** Tells whether the outbox is empty, in which case the caller takes this link off its list. */
    boolean unlistIfFlushed() {
        listedAsUnflushed = !outbox.isEmpty();
        return !listedAsUnflushed;
    }

    @Hot
    boolean read() {
        try {
            return inbox.read();
        } catch (IOException e) {
            String path = toString();
            links.remove(this);
            endpoint.lose(new VerbenaException(
                    endpoint.btl().context().self() + " lost its TCP connection to " + endpoint.peer() + " (" + path
                            + "): " + e.getMessage() + ".",
                    "See whether that process has ended, and whether the network between the hosts is up.",
                    e));
            return true;
        }
    }

    @Override
    public String toString() {
        java.net.Socket ends = socket.socket();
        return ends.getLocalAddress().getHostAddress() + " to "
                + ends.getInetAddress().getHostAddress();
    }
}
