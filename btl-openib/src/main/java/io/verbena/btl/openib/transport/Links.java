package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.connect.Connectable;
import io.verbena.btl.openib.connect.Span;
import io.verbena.btl.openib.select.Pairing;
import io.verbena.btl.openib.select.RankCard;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.Peer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The paths to each peer, which are worked out from the two cards when the peer is first met. */
final class Links implements Connectable.Directory {
    private final Transport transport;
    private final List<OpenPort> ports;
    private final Map<Peer, PeerLink> byPeer = new LinkedHashMap<>();

    Links(Transport transport, List<OpenPort> ports) {
        this.transport = transport;
        this.ports = ports;
    }

    /** None if the peer is this process, has not opened this transport, or shares no subnet with us. */
    List<PeerPath> pathsTo(Peer peer) {
        PeerLink link = byPeer.get(peer);
        if (link == null) {
            RankCard theirs = peer.isSelf() ? null : RankCard.from(peer.card());
            if (theirs == null) {
                return List.of();
            }
            link = create(peer, theirs);
        }
        return link.paths();
    }

    private PeerLink create(Peer peer, RankCard theirs) {
        Peer self = transport.context.self();
        RankCard own = Objects.requireNonNull(RankCard.from(self.card()));
        PeerLink link = new PeerLink(transport);
        for (Pairing pair : Pairing.between(self, own, peer, theirs)) {
            OpenPort port = ports.get(pair.localPort());
            Span span = new Span(
                    peer,
                    link.paths().size(),
                    port.local,
                    port.card,
                    pair.localModule(),
                    theirs.ports().get(pair.remotePort()),
                    pair.remoteModule());
            link.add(new PeerPath(link, port.modules.get(pair.localModule()), span));
        }
        if (link.paths().isEmpty()) {
            explainUnpaired(peer, own, theirs);
        } else if (!own.queues().equals(theirs.queues())) {
            boolean first = Pairing.precedes(self, peer);
            throw transport.context.fail(new VerbenaException(
                    (first ? self : peer) + " and " + (first ? peer : self)
                            + " have different receive queues in btl openib: " + (first ? own : theirs).queues()
                            + " and " + (first ? theirs : own).queues() + ".",
                    "Give every rank the same " + DataParams.RECEIVE_QUEUES
                            + ", which then beats the defaults of their devices."));
        }
        byPeer.put(peer, link);
        loseThoseDown(link);
        return link;
    }

    /** Another transport may yet reach the peer, so this is worth a warning only if the user has asked for this one. */
    private void explainUnpaired(Peer peer, RankCard own, RankCard theirs) {
        String text = "btl openib cannot join hosts "
                + transport.context.self().card().host() + " (" + own.describePorts() + ") and "
                + peer.card().host() + " (" + theirs.describePorts()
                + "): no two ports share a subnet, a protocol and a connection method.";
        transport.log.log(Log.COMPONENT, text);
        if (BtlComponent.FRAMEWORK.isRequested(transport.context.settings(), "openib")) {
            transport.context.warn(text + "\n  Fix:   Choose ports on one subnet. If the subnets are routed, set "
                    + PortParams.ALLOW_DIFFERENT_SUBNETS + ".");
        }
    }

    @Override
    public @Nullable Connectable find(Peer peer, int index) {
        List<PeerPath> paths = pathsTo(peer);
        return index < paths.size() && !paths.get(index).isLost() ? paths.get(index) : null;
    }

    /** Gives up every path from a port that is down. */
    void loseThoseDown() {
        for (PeerLink link : byPeer.values()) {
            loseThoseDown(link);
        }
    }

    private static void loseThoseDown(PeerLink link) {
        for (PeerPath path : link.paths()) {
            if (path.module.isDown()) {
                link.lose(
                        path,
                        new VerbenaException(
                                "port " + path.span().own().name() + " went down",
                                "Check its cable, its switch and the subnet manager with ibstat."),
                        false);
            }
        }
    }

    /** See {@link Connection#flush()}. */
    boolean flush() {
        boolean flushed = true;
        for (PeerLink link : byPeer.values()) {
            for (PeerPath path : link.paths()) {
                Connection connection = path.ready();
                flushed &= connection == null || connection.flush();
            }
            flushed &= !link.hasUndelivered();
        }
        return flushed;
    }
}
