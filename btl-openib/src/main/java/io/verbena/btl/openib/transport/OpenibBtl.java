package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.connect.OpenibConnector;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.job.Peer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The BTL module of one port, or of one of its LIDs. */
final class OpenibBtl implements Btl {
    /** The largest power of two that a work request's length holds. */
    private static final int LONGEST_PIECE = 1 << 30;

    final Hca hca;

    /** The longest RDMA operation. */
    final int maxPiece;

    private final OpenibTransport transport;
    private final OpenPort port;
    private final long bandwidth;
    private final @Nullable Rdma rdma;

    OpenibBtl(OpenibTransport transport, OpenPort port, int index) {
        this.transport = transport;
        this.port = port;
        hca = port.hca;
        Settings settings = transport.context.settings();
        bandwidth = port.local.bandwidth(settings, index);
        if (OpenibFrame.mostBytes(transport.queues.maxSendSize())
                > port.local.info().maxMessage()) {
            throw new VerbenaException(
                    "Port " + port.card.name() + " of host "
                            + transport.context.self().card().host() + " sends at most "
                            + port.local.info().maxMessage() + " bytes at a time, too few for a fragment of "
                            + transport.queues.maxSendSize() + " and its header.",
                    "Lower " + DataParams.MAX_SEND_SIZE + " and " + DataParams.EAGER_LIMIT + ".");
        }
        long wish = settings.get(DataParams.MAX_HW_MSG_SIZE);
        maxPiece =
                (int) Math.min(port.local.info().maxMessage(), wish == 0 ? LONGEST_PIECE : Math.max(wish, Long.BYTES));
        rdma = OpenibRdma.of(transport, hca);
    }

    OpenibConnector connector() {
        return port.connector;
    }

    boolean isDown() {
        return port.down;
    }

    /** A connection that a flap has broken may say so only after the port is back. */
    boolean hasJustReturned() {
        return !port.down
                && port.returnedAt != null
                && (System.nanoTime() - port.returnedAt) / 1_000_000 < transport.retryMillis;
    }

    @Override
    public Optional<String> port() {
        return Optional.of(port.card.name());
    }

    @Override
    public int eagerLimit() {
        return transport.queues.eagerLimit();
    }

    @Override
    public int maxSendSize() {
        return transport.queues.maxSendSize();
    }

    @Override
    public long bandwidth() {
        return bandwidth;
    }

    @Override
    public @Nullable Endpoint endpoint(Peer peer) {
        for (OpenibEndpoint path : transport.procs.pathsTo(peer)) {
            if (path.module == this) {
                return path;
            }
        }
        return null;
    }

    @Override
    public @Nullable Rdma rdma() {
        return rdma;
    }

    @Override
    public boolean isFlushed() {
        return transport.flush();
    }

    @Override
    public void expectDisconnects() {
        transport.expectDisconnects();
    }

    @Override
    public void close() {
        transport.close();
    }
}
