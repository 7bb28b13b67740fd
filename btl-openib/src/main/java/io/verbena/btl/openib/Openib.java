package io.verbena.btl.openib;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.IdleParams;
import io.verbena.btl.openib.config.MemoryParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.memory.MemoryLimits;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.PortSelection;
import io.verbena.btl.openib.transport.OpenibTransport;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.rcache.RcacheParams;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Opens the transport on an RDMA stack, real or not. */
public final class Openib {
    private Openib() {}

    /**
     * Does what {@link BtlComponent#open} says.
     *
     * @param proc where procfs is
     */
    public static List<Btl> open(ProcessContext context, FragmentHandler handler, Verbs verbs, Path proc) {
        Settings settings = context.settings();
        List<LocalPort> ports;
        try {
            enableForkSupport(context, verbs);
            ports = PortSelection.choose(context, verbs);
        } catch (VerbsException e) {
            return standAside(context, List.of(), cannotRun(context, e));
        }
        if (ports.isEmpty()) {
            return List.of();
        }
        ReceiveQueues queues = receiveQueues(context, ports);
        MemoryLimits limits = new MemoryLimits(context, proc);
        long need = OpenibTransport.startingBytes(settings, queues, ports);
        if (need > limits.memlock()) {
            return standAside(context, ports, limits.shortage(need));
        }
        if (settings.get(RcacheParams.LEAVE_PINNED) > 0 && settings.get(RcacheParams.LEAVE_PINNED_PIPELINE)) {
            context.warn(RcacheParams.LEAVE_PINNED + " and " + RcacheParams.LEAVE_PINNED_PIPELINE
                    + " are both on, and the first is used.");
        }
        for (String notice : IdleParams.notices(settings)) {
            context.warn(notice);
        }
        try {
            return OpenibTransport.open(context, handler, verbs, ports, queues, limits);
        } catch (VerbsException e) {
            return standAside(context, List.of(), cannotRun(context, e));
        }
    }

    private static VerbenaException cannotRun(ProcessContext context, VerbsException cause) {
        return new VerbenaException(
                "btl openib cannot run on host " + context.self().card().host() + ": " + cause.what() + ".",
                cause.fix(),
                cause);
    }

    private static void enableForkSupport(ProcessContext context, Verbs verbs) {
        Settings settings = context.settings();
        int forkSupport = settings.get(MemoryParams.WANT_FORK_SUPPORT);
        if (forkSupport != 0 && !verbs.enableForkSupport() && forkSupport > 0) {
            throw new VerbenaException(
                    settings.setting(MemoryParams.WANT_FORK_SUPPORT).name()
                            + " requires fork support, but libibverbs on host "
                            + context.self().card().host() + " cannot give it.",
                    "Set it to -1 to go on without. ProcessBuilder does not need it.");
        }
    }

    /** One set serves every device, so that a fragment can be resent over any. The first device to have its own decides. */
    private static ReceiveQueues receiveQueues(ProcessContext context, List<LocalPort> ports) {
        Setting fromDeviceFile = null;
        String cannotShare = null;
        for (LocalPort port : ports) {
            fromDeviceFile = fromDeviceFile == null ? port.defaults().receiveQueues() : fromDeviceFile;
            if (port.gid().protocol() == PortInfo.Protocol.IWARP
                    || port.device().info().maxSharedDepth() == 0) {
                cannotShare = port.info().device();
            }
        }
        ReceiveQueues queues = ReceiveQueues.of(context.settings(), fromDeviceFile, cannotShare == null);
        for (QueueSpec queue : queues.queues()) {
            if (cannotShare != null && queue instanceof QueueSpec.Shared) {
                throw new VerbenaException(
                        "The device " + cannotShare + " of host "
                                + context.self().card().host()
                                + " cannot use shared receive queues: it has none, or it is iWARP, which fails when one runs empty.",
                        "Write only P queues in " + DataParams.RECEIVE_QUEUES + ".");
            }
        }
        for (String notice : queues.notices()) {
            context.warn(notice);
        }
        return queues;
    }

    /** A job that did not ask for this transport can run without it. */
    private static List<Btl> standAside(ProcessContext context, List<LocalPort> ports, VerbenaException why) {
        Set<Device> devices = new HashSet<>();
        for (LocalPort port : ports) {
            if (devices.add(port.device())) {
                port.device().close();
            }
        }
        if (BtlComponent.FRAMEWORK.isRequested(context.settings(), "openib")) {
            throw why;
        }
        context.warn(why.what() + " The job runs without it.\n  Fix:   " + why.fix());
        return List.of();
    }
}
