package io.verbena.btl.tcp;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.net.InetAddress;

/** One connection whose handshake is over. */
final class TcpLink {
    private final TcpEndpoint endpoint;
    private final TcpLinks links;
    private final NativeSocket socket;
    private final TcpFrameReader reader;
    private final TcpFrameWriter writer;
    private final int bandwidth;
    private final String ends;
    /** How long this link has been kept busy by striping, in bytes over Mbit/s. */
    private double load;

    private boolean listedAsUnflushed;
    private long burstNumber = -1;
    private long sendsInBurst;

    TcpLink(NativeSocket socket, TcpEndpoint endpoint, TcpBtl btl) throws IOException {
        this.socket = socket;
        this.endpoint = endpoint;
        links = btl.links();

        reader = new TcpFrameReader(socket, this, endpoint, btl);
        writer = new TcpFrameWriter(socket, btl.buffers());
        InetAddress own = socket.localAddress().getAddress();
        bandwidth = btl.interfaces().bandwidthOf(own);
        ends = own.getHostAddress() + " to "
                + socket.remoteAddress().getAddress().getHostAddress();
    }

    NativeSocket socket() {
        return socket;
    }

    TcpFrameWriter writer() {
        return writer;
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
        // Listed first, since a failed copy leaves the writer holding a buffer.
        listAsUnflushed();
        if (!writer.append(header0, header1, payload, position, length)
                && !(writer.flush() && writer.append(header0, header1, payload, position, length))) {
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
        writer.add(piece);
        listAsUnflushed();
    }

    void oweAck() {
        writer.oweAck();
        listAsUnflushed();
    }

    void acknowledged(long count) throws IOException {
        writer.acknowledged(count);
    }

    private void listAsUnflushed() {
        if (!listedAsUnflushed) {
            listedAsUnflushed = true;
            links.addUnflushed(this);
        }
    }

    /** Tells whether the writer is empty, in which case the client takes this link off its list. */
    boolean unlistIfFlushed() {
        listedAsUnflushed = !writer.isEmpty();
        return !listedAsUnflushed;
    }

    @Hot
    boolean read() {
        try {
            return reader.read();
        } catch (IOException e) {

            links.remove(this);
            endpoint.lose(new VerbenaException(
                    endpoint.btl().context().self() + " lost its TCP connection to " + endpoint.peer() + " (" + ends
                            + "): " + e.getMessage() + ".",
                    "See whether that process has ended, and whether the network between the hosts is up.",
                    e));
            return true;
        }
    }

    void abandon() {
        links.remove(this);
        writer.discard();
    }

    @Override
    public String toString() {
        return ends;
    }
}
