package io.verbena.btl.openib.fake;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.PathRecord;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A host of a {@link FakeFabric}, and its adapters. */
public final class FakeHost implements Verbs {
    public static final int MELLANOX = 0x2c9;
    public static final int PART = 4119;

    /** The devices that ranks have open. */
    public final List<FakeDevice> opened = new ArrayList<>();

    public boolean loadable = true;
    public boolean forkSupport = true;
    public boolean reliableConnections = true;
    public boolean datagrams = true;
    public boolean xrc = true;

    /** Whether the user may open the umad devices. */
    public boolean privileged = true;

    /** If false, the lines of a write land in any order, and over several steps. */
    public boolean ordersWrites = true;

    /** Whether a port that is down fails its queue pairs at once, as Soft-RoCE and iWARP do, instead of resending. */
    public boolean failsAtOnce;

    /** Set before the adapters are added. */
    public int maxQueuePairs = 1 << 18;
    /** The bytes that the kernel pins for one open device. */
    public long pinLimit = Long.MAX_VALUE;

    final FakeFabric fabric;
    final String name;
    final Map<String, FakePort> ports = new HashMap<>();

    /** The shared queues of each XRC domain, by number. A domain is a device's name and an inode. */
    final Map<Object, Map<Integer, FakeReceives>> xrcDomains = new HashMap<>();

    private final Map<String, DeviceInfo> devices = new LinkedHashMap<>();

    FakeHost(FakeFabric fabric, String name) {
        this.fabric = fabric;
        this.name = name;
    }

    public FakeHost hca(String device, FakePort... itsPorts) {
        List<PortInfo> infos = new ArrayList<>();
        for (FakePort port : itsPorts) {
            infos.add(port.describe(device, infos.size() + 1, fabric.nextNumber()));
            ports.put(infos.getLast().name(), port);
            fabric.ports.add(infos.getLast());
        }
        devices.put(
                device,
                new DeviceInfo(device, MELLANOX, PART, maxQueuePairs, 16_384, 16_384, 1 << 20, 16, true, infos));
        return this;
    }

    public String name() {
        return name;
    }

    public int lid(String device, int port) {
        return devices.get(device).ports().get(port - 1).lids().base();
    }

    /** Pulls a cable. Without {@code announced}, the devices give no event, as when a switch further on has failed. */
    public void cut(String device, int port, boolean announced) {
        ports.get(device + ":" + port).cut = true;
        for (FakeDevice open : opened) {
            if (announced && open.info().name().equals(device)) {
                open.events.add(events -> events.onPortDown(port));
            }
        }
    }

    boolean isCut(InetAddress ip) {
        return devices.values().stream()
                .flatMap(device -> device.ports().stream())
                .anyMatch(port -> ports.get(port.name()).cut
                        && port.addresses().stream()
                                .anyMatch(address -> address.ip().equals(ip)));
    }

    /** Plugs the cable in again. */
    public void mend(String device, int port) {
        ports.get(device + ":" + port).cut = false;
        for (FakeDevice open : opened) {
            if (open.info().name().equals(device)) {
                open.events.add(events -> events.onPortUp(port));
            }
        }
    }

    @Override
    public boolean enableForkSupport() {
        if (!loadable) {
            throw new VerbsException("libibverbs cannot be loaded", "Install it.");
        }
        return forkSupport;
    }

    @Override
    public List<String> deviceNames() {
        return List.copyOf(devices.keySet());
    }

    @Override
    public Device open(String device) {
        opened.add(new FakeDevice(this, devices.get(device)));
        return opened.getLast();
    }

    @Override
    public ConnectionManager openConnectionManager() {
        return new FakeConnectionManager(this);
    }

    @Override
    public boolean canQueryByLid(PortInfo port) {
        return privileged;
    }

    @Override
    public int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        if (!privileged) {
            throw new VerbsException("umad_open_port failed with error 13", "Be root.");
        }
        return serviceLevel(sourceLid, destinationLid);
    }

    @Override
    public PathRecord queryPath(PortInfo.Gid source, PortInfo.Gid destination, int pkey, int timeoutMillis) {
        if (source.prefix() == destination.prefix()) {
            return new PathRecord(
                    lidOf(destination),
                    serviceLevel(lidOf(source), lidOf(destination)),
                    4096,
                    new AddressVector.GlobalRoute(0, 0, 0));
        }
        if (!fabric.routed) {
            throw new VerbsException("the subnet administrator gave no path", "Check it.");
        }
        return new PathRecord(
                FakeFabric.ROUTER_LID,
                FakeFabric.ROUTED_LEVEL,
                FakeFabric.ROUTED_MTU,
                new AddressVector.GlobalRoute(255, 0, 0));
    }

    private int lidOf(PortInfo.Gid gid) {
        return fabric.ports.stream()
                .filter(port -> port.gids().getFirst().id() == gid.id())
                .findAny()
                .orElseThrow()
                .lids()
                .base();
    }

    private int serviceLevel(int sourceLid, int destinationLid) {
        fabric.pathQueries.add(sourceLid + ">" + destinationLid);
        if (fabric.administrator == null) {
            throw new VerbsException("the subnet administrator gave no answer", "Start one.");
        }
        return fabric.administrator.applyAsInt(sourceLid, destinationLid);
    }
}
