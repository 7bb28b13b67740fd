package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.DeviceDefaults;
import io.verbena.btl.openib.config.DeviceFiles;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.platform.topology.Affinity;
import io.verbena.platform.topology.Topology;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Opens this host's devices, keeps the ports that this rank is to use, and closes the rest. */
public final class PortSelection {
    private final ProcessContext context;
    private final Settings settings;
    private final String host;
    private final List<Device> opened = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();

    /** Refusals that are nobody's fault, and so worth no warning. */
    private final List<String> unsuited = new ArrayList<>();

    private PortSelection(ProcessContext context) {
        this.context = context;
        settings = context.settings();
        host = context.self().card().host();
    }

    /** The ports, by device name and then by number. If there are devices and no port, a warning has said why. */
    public static List<LocalPort> choose(ProcessContext context, Verbs verbs) {
        return new PortSelection(context).choose(verbs);
    }

    private List<LocalPort> choose(Verbs verbs) {
        HcaMap.check(settings);
        for (String name : HcaMap.inNameOrder(verbs.deviceNames())) {
            try {
                opened.add(verbs.open(name));
            } catch (VerbsException e) {
                refusals.add(name + " cannot be opened (" + e.what() + ". " + e.fix() + ")");
            }
        }
        List<LocalPort> usable = usablePorts(verbs);
        boolean onlyUnsuited = refusals.isEmpty();
        refusals.addAll(unsuited);
        for (String refusal : refusals) {
            BtlComponent.FRAMEWORK.log(settings).log(Log.COMPONENT, "openib passed over a port: " + refusal);
        }
        if (usable.isEmpty() && (!onlyUnsuited || BtlComponent.FRAMEWORK.isRequested(settings, "openib"))) {
            context.warn(
                    "btl openib found no active port that it can use on host " + host + ": "
                            + (refusals.isEmpty() ? "libibverbs lists no device" : String.join("; ", refusals))
                            + ".\n  Fix:   "
                            + "Check the cables, the subnet manager and the provider libraries with ibv_devinfo, or do without: --mca btl ^openib.");
        }
        List<LocalPort> chosen = withinModuleLimit(ofThisRank(usable));
        warnOfFactoryPrefix(chosen);
        for (LocalPort port : chosen) {
            opened.remove(port.device());
        }
        for (Device unused : opened) {
            unused.close();
        }
        return chosen;
    }

    private List<LocalPort> usablePorts(Verbs verbs) {
        PortNameFilter names = new PortNameFilter(settings);
        PortEligibility survey = new PortEligibility(settings, verbs);
        DeviceFiles files = new DeviceFiles(settings);
        for (String warning : files.warnings()) {
            context.warn(warning);
        }
        List<PortInfo> all = new ArrayList<>();
        List<LocalPort> usable = new ArrayList<>();
        for (Device device : opened) {
            DeviceDefaults defaults =
                    files.of(device.info().vendorId(), device.info().partId());
            for (PortInfo port : device.info().ports()) {
                all.add(port);
                if (!names.allows(port) || defaults.ignored()) {
                    refusals.add(port.name() + " is ruled out by "
                            + (defaults.ignored() ? "ignore_device" : names.toString()));
                    continue;
                }
                LocalPort local = survey.examine(device, defaults, port);
                if (local != null && hasReliableConnections(local)) {
                    usable.add(local);
                }
            }
        }
        refusals.addAll(survey.refusals());
        String warning = names.warning(all, host);
        if (!all.isEmpty() && settings.get(PortParams.WARN_NONEXISTENT_IF) && warning != null) {
            context.warn(warning);
        }
        return usable;
    }

    /** No attribute tells that a device, such as Amazon's EFA, has none. */
    private boolean hasReliableConnections(LocalPort port) {
        try {
            port.createSpareQueuePair(port.device().createCompletionQueue(1)).close();
            return true;
        } catch (VerbsException e) {
            unsuited.add(port.info().name() + " makes no reliable connections (" + e.what() + ")");
            return false;
        }
    }

    /** Unless told otherwise a rank stays on every subnet, or ranks on different sockets might have none in common. */
    private Set<String> nearHcas(List<LocalPort> usable) {
        PortParams.MapBy mapBy = settings.get(PortParams.MAP_BY);
        boolean byDistance = mapBy == PortParams.MapBy.NUMA
                || (mapBy == PortParams.MapBy.AUTO
                        && !settings.get(PortParams.IGNORE_LOCALITY)
                        && settings.get(PortParams.MAX_NUM_HCAS) == HcaMap.UNLIMITED);
        Map<Long, Set<String>> bySubnet = new HashMap<>();
        for (LocalPort port : usable) {
            bySubnet.computeIfAbsent(mapBy == PortParams.MapBy.NUMA ? 0 : port.subnet(), _ -> new HashSet<>())
                    .add(port.info().device());
        }
        Set<String> near = new HashSet<>();
        for (Set<String> hcas : bySubnet.values()) {
            near.addAll(
                    byDistance && hcas.size() > 1
                            ? NumaDistances.nearest(
                                    Topology.sysfs(settings),
                                    Affinity.current(settings).cpus(),
                                    hcas)
                            : hcas);
        }
        return near;
    }

    private List<LocalPort> ofThisRank(List<LocalPort> usable) {
        List<String> own = HcaMap.assign(
                nearHcas(usable),
                settings.get(PortParams.MAX_NUM_HCAS),
                settings.get(PortParams.PROCS_PER_HCA),
                context.hosts().localRank());
        List<LocalPort> ports = new ArrayList<>();
        for (LocalPort port : usable) {
            if (own.contains(port.info().device())) {
                ports.add(port);
            }
        }
        return ports;
    }

    private List<LocalPort> withinModuleLimit(List<LocalPort> ports) {
        int limit = settings.get(PortParams.MAX_BTLS);
        int left = limit < 0 ? Integer.MAX_VALUE : limit;
        List<LocalPort> kept = new ArrayList<>();
        for (LocalPort port : ports) {
            if (left > 0) {
                kept.add(port.withModules(Math.min(left, port.modules())));
                left -= kept.getLast().modules();
            }
        }
        return kept;
    }

    private void warnOfFactoryPrefix(List<LocalPort> ports) {
        int onDefault = 0;
        for (LocalPort port : ports) {
            onDefault += port.subnet() == LocalPort.FACTORY_PREFIX ? 1 : 0;
        }
        // The text names neither host nor port, so that a whole job's warnings fold into one.
        if (onDefault > 1 && settings.get(PortParams.WARN_DEFAULT_GID_PREFIX)) {
            context.warn(
                    "Several active ports of a host have the factory-default subnet prefix, fe80::, so btl openib takes them to"
                            + " be on one fabric. If they are not, connections will fail.\n  Fix:   Give each fabric its own prefix"
                            + " (OpenSM's subnet_prefix), or set " + PortParams.WARN_DEFAULT_GID_PREFIX + " to 0.");
        }
    }
}
