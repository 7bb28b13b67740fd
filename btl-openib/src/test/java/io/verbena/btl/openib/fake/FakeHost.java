package io.verbena.btl.openib.fake;

import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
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
    /** The bytes that the kernel pins for one open device. */
    public long pinLimit = Long.MAX_VALUE;

    final FakeFabric fabric;
    final String name;
    final Map<String, FakePort> ports = new HashMap<>();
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
        }
        devices.put(device, new DeviceInfo(device, MELLANOX, PART, 16_384, 16_384, 1 << 20, 16, true, infos));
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
        return new FakeConnectionManager(fabric);
    }

    @Override
    public int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        fabric.pathQueries.add(sourceLid + ">" + destinationLid);
        if (fabric.administrator == null) {
            throw new VerbsException("the subnet administrator gave no answer", "Start one.");
        }
        return fabric.administrator.applyAsInt(sourceLid, destinationLid);
    }
}
