package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.connect.OpenibConnector;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.PortAddress;
import io.verbena.mca.Settings;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A port in use: how peers reach it, and its modules. */
final class OpenPort {
    final LocalPort local;
    final Hca hca;
    final PortAddress card;
    final OpenibConnector connector;
    final List<OpenibBtl> modules = new ArrayList<>();
    boolean down;

    /** When it last came back up, if it has. */
    @Nullable
    Long returnedAt;

    /** Takes the connector that answers for the port, and where it does: at a queue pair, or else at an address. */
    OpenPort(
            Settings settings,
            LocalPort local,
            Hca hca,
            long xrcDomain,
            OpenibConnector connector,
            int datagramQueue,
            @Nullable InetSocketAddress listener) {
        this.local = local;
        this.hca = hca;
        this.connector = connector;
        card = new PortAddress(
                local.info().name(),
                local.gid(),
                local.subnet(),
                local.pkey(),
                local.info().needsGlobalRoute(),
                xrcDomain,
                local.info().lids().base(),
                local.lids(),
                local.modules(),
                Math.min(local.defaults().mtu(), local.info().mtu()),
                Math.min(
                        Math.min(settings.get(PortParams.READ_DEPTH), settings.get(PortParams.RESPONDER_DEPTH)),
                        local.device().info().readDepth()),
                datagramQueue,
                listener);
    }
}
