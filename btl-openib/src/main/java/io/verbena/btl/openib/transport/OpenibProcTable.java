package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.connect.ConnectableEndpoint;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.select.ModulePair;
import io.verbena.btl.openib.select.OpenibAddress;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.Peer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The paths to each peer, which are worked out from the two cards when the peer is first met. */
final class OpenibProcTable implements ConnectableEndpoint.Directory {
    private final OpenibTransport transport;
    private final List<OpenPort> ports;
    private final Map<Peer, OpenibProc> byPeer = new LinkedHashMap<>();

    OpenibProcTable(OpenibTransport transport, List<OpenPort> ports) {
        this.transport = transport;
        this.ports = ports;
    }

    /** None if the peer is this process, has not opened this transport, or shares no subnet with us. */
    List<OpenibEndpoint> pathsTo(Peer peer) {
        OpenibProc proc = byPeer.get(peer);
        if (proc == null) {
            OpenibAddress theirs = peer.isSelf() ? null : OpenibAddress.from(peer.card());
            if (theirs == null) {
                return List.of();
            }
            proc = create(peer, theirs);
        }
        return proc.paths();
    }

    private OpenibProc create(Peer peer, OpenibAddress theirs) {
        Peer self = transport.context.self();
        OpenibAddress own = Objects.requireNonNull(OpenibAddress.from(self.card()));
        OpenibProc proc = new OpenibProc(transport);
        for (ModulePair pair : ModulePair.between(self, own, peer, theirs)) {
            OpenPort port = ports.get(pair.localPort());
            PortPair portPair = new PortPair(
                    peer,
                    proc.paths().size(),
                    port.local,
                    port.card,
                    pair.localModule(),
                    theirs.ports().get(pair.remotePort()),
                    pair.remoteModule());
            proc.add(new OpenibEndpoint(proc, port.modules.get(pair.localModule()), portPair));
        }
        if (proc.paths().isEmpty()) {
            explainUnpaired(peer, own, theirs);
        } else if (!own.queues().equals(theirs.queues())) {
            boolean first = ModulePair.precedes(self, peer);
            throw transport.context.fail(new VerbenaException(
                    (first ? self : peer) + " and " + (first ? peer : self)
                            + " have different receive queues in btl openib: " + (first ? own : theirs).queues()
                            + " and " + (first ? theirs : own).queues() + ".",
                    "Give every rank the same " + DataParams.RECEIVE_QUEUES
                            + ", which then beats the defaults of their devices."));
        }
        byPeer.put(peer, proc);
        return proc;
    }

    /** Another transport may yet reach the peer, so this is worth a warning only if the user has asked for this one. */
    private void explainUnpaired(Peer peer, OpenibAddress own, OpenibAddress theirs) {
        String text = "btl openib cannot join hosts "
                + transport.context.self().card().host() + " (" + own.describePorts() + ") and "
                + peer.card().host() + " (" + theirs.describePorts()
                + "): no two ports share a subnet, a protocol, a connection method and a partition of which one is a full member.";
        transport.log.log(Log.COMPONENT, text);
        if (BtlComponent.FRAMEWORK.isRequested(transport.context.settings(), "openib")) {
            transport.context.warn(text + "\n  Fix:   Choose ports on one subnet, and a partition with "
                    + PortParams.PKEY + ". If the subnets are routed, set " + PortParams.ALLOW_DIFFERENT_SUBNETS + ".");
        }
    }

    @Override
    public @Nullable ConnectableEndpoint find(Peer peer, int index) {
        List<OpenibEndpoint> paths = pathsTo(peer);
        return index < paths.size() && !paths.get(index).proc.isGivenUp() ? paths.get(index) : null;
    }

    /** Those that this rank talks to, or has tried to. */
    List<OpenibProc> inUse() {
        List<OpenibProc> procs = new ArrayList<>();
        for (OpenibProc proc : byPeer.values()) {
            if (proc.isInUse()) {
                procs.add(proc);
            }
        }
        return procs;
    }

    void sayGoodbye() {
        for (OpenibProc proc : byPeer.values()) {
            proc.sayGoodbye();
        }
    }

    /** See {@link OpenibConnection#flush()}. */
    boolean flush() {
        boolean flushed = true;
        for (OpenibProc proc : byPeer.values()) {
            flushed &= proc.flush();
        }
        return flushed;
    }
}
