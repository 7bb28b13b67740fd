package io.verbena.btl.tcp;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer: no link until the first send, then one for each pair of interfaces that connects. Short
 * fragments take the fastest, and long ones are striped by bandwidth.
 *
 * <p>If both sides connect at once, only one side's attempts succeed. The process with the lower name turns the other's away
 * if one of its own may have been accepted, and otherwise gives its own up.
 */
final class TcpEndpoint implements Endpoint, Rdma.Completion {
    private static final Duration FINALIZE_GRACE = Duration.ofSeconds(10);

    private final TcpBtl btl;
    private final Peer peer;
    private final int stripeFrom;
    private TcpLink[] links = {};
    private @Nullable TcpLink fastest;
    private @Nullable TcpConnector connector;
    private boolean striping;
    private boolean gone;
    private boolean lost;

    TcpEndpoint(TcpBtl btl, Peer peer) {
        this.btl = btl;
        this.peer = peer;
        stripeFrom = Math.max(btl.eagerLimit(), btl.maxSendSize() / 2);
    }

    @Override
    public TcpBtl btl() {
        return btl;
    }

    @Override
    public Peer peer() {
        return peer;
    }

    @Override
    @Hot(apart = true)
    public boolean send(long header0, long header1, Payload payload, long position, int length) {
        TcpLink link = fastest;
        if (link == null) {
            return sendUnconnected(length);
        }
        if (!striping || length < stripeFrom) {
            return link.send(header0, header1, payload, position, length);
        }
        link = leastLoaded(length);
        boolean taken = link.send(header0, header1, payload, position, length);
        if (taken) {
            link.setLoad(link.loadWith(length));
        }
        return taken;
    }

    private boolean sendUnconnected(int length) {
        if (lost) {
            return false;
        }
        if (!gone) {
            startConnecting();
        } else if (length > 0 && !btl.isFinalizing()) {
            btl.context().warn("A message was sent to " + peer + ", which has finalized. It will never be received.");
        }
        return gone;
    }

    private void startConnecting() {
        if (connector == null) {
            connector = new TcpConnector(btl, this);
            connector.start();
        }
    }

    /** Tells whether puts can start, and sees to it if they cannot yet. */
    boolean connect() {
        if (fastest == null && !gone) {
            startConnecting();
        }
        return fastest != null || gone;
    }

    boolean isStriping() {
        return striping;
    }

    /** On one link order is enough; with more, a later fragment could overtake a put that is only on its way. */
    boolean needsAcks() {
        return links.length > 1;
    }

    void put(TcpRdma.Piece piece) {
        if (fastest == null) {
            piece.finish();
            return;
        }
        TcpLink link = striping ? leastLoaded(piece.remaining()) : fastest;
        link.setLoad(striping ? link.loadWith(piece.remaining()) : 0);
        link.put(piece);
    }

    private TcpLink leastLoaded(int length) {
        TcpLink best = links[0];
        for (TcpLink link : links) {
            if (link.loadWith(length) < best.loadWith(length)) {
                best = link;
            }
        }
        return best;
    }

    /** Whether a connection from the peer is to be accepted. */
    boolean acceptsIncoming() {
        Peer self = btl.context().self();
        boolean lowerName = self.job().id() == peer.job().id()
                ? self.rank() < peer.rank()
                : self.job().id() < peer.job().id();
        return !(lowerName && connector != null && connector.mayHaveConnected());
    }

    void attachAccepted(NativeSocket socket) {
        if (connector != null) {
            connector.cancel();
        }
        attach(socket);
    }

    void attach(NativeSocket socket) {
        TcpLink link;
        try {
            link = new TcpLink(socket, this, btl);
        } catch (IOException e) {
            socket.close();
            lose(new VerbenaException(
                    btl.context().self() + " lost its new TCP connection to " + peer + ": " + e.getMessage() + ".",
                    "See whether that process has ended.",
                    e));
            return;
        }
        btl.links().add(link);
        btl.log(Log.INFO, "connected to " + peer + ", " + link);
        if (gone) {
            return;
        }
        links = Arrays.copyOf(links, links.length + 1);
        links[links.length - 1] = link;
        if (links.length == 1) {
            fastest = link;
        } else if (links.length == 2) {
            // Puts so far were not acknowledged, so nothing may pass them on the new link until this one is.
            links[0].put(btl.rdma().fence(this));
        } else if (striping) {
            startStriping();
        }
    }

    @Override
    public void onTransferDone(boolean succeeded, long previous) {
        if (!gone) {
            startStriping();
        }
    }

    private void startStriping() {
        striping = true;
        TcpLink best = links[0];
        for (TcpLink link : links) {
            link.setLoad(0);
            best = link.bandwidth() > best.bandwidth() ? link : best;
        }
        fastest = best;
    }

    /** Notes that the peer has finalized. What is sent to it from now on is thrown away. */
    void depart() {
        gone = true;
        striping = false;
        fastest = null;
        if (connector != null) {
            connector.cancel();
        }
    }

    /** Reports the peer as lost, unless it had a right to go. */
    void lose(VerbenaException cause) {
        if (!gone && !btl.isFinalizing() && peer.job().isInUse()) {
            lost = true;
            btl.context().peerLost(peer, cause);
        } else if (!gone && !peer.isOfOtherJob()) {
            // Either the job is over and we are about to close too, or the peer waits for a message that cannot come.
            btl.loop().after(FINALIZE_GRACE, () -> {
                if (!lost) {
                    throw btl.context().fail(cause);
                }
            });
        }
        depart();
    }

    @Override
    public void abandon() {
        lost = true;
        depart();
        for (TcpLink link : links) {
            link.abandon();
        }
    }
}
