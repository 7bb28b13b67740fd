package io.verbena.btl.openib.fake;

import io.verbena.btl.openib.verbs.PortInfo;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The description of a port, which its {@link FakeHost} completes with addresses. */
public final class FakePort {
    public static final long FACTORY_PREFIX = 0xfe80_0000_0000_0000L;

    boolean cut;
    private final PortInfo.Protocol protocol;
    private final long prefix;
    private final List<String> addresses;
    private String state = "ACTIVE";
    private int lmc;
    private boolean needsGlobalRoute;
    private int mtu = 4096;
    private long maxMessage = 1 << 30;
    private List<Integer> pkeys = List.of(0xffff);

    private FakePort(PortInfo.Protocol protocol, long prefix, String... addresses) {
        this.protocol = protocol;
        this.prefix = prefix;
        this.addresses = List.of(addresses);
    }

    public static FakePort infiniband(long prefix) {
        return new FakePort(PortInfo.Protocol.INFINIBAND, prefix);
    }

    /** Each address is on a /24 network, and has a v1 and a v2 GID after the two link-local ones. */
    public static FakePort roce(String... addresses) {
        return new FakePort(PortInfo.Protocol.ROCE_V2, 0, addresses);
    }

    public static FakePort iwarp(String address) {
        return new FakePort(PortInfo.Protocol.IWARP, 0, address);
    }

    public FakePort state(String value) {
        state = value;
        return this;
    }

    public FakePort lmc(int value) {
        lmc = value;
        return this;
    }

    public FakePort mtu(int bytes) {
        mtu = bytes;
        return this;
    }

    public FakePort maxMessage(long bytes) {
        maxMessage = bytes;
        return this;
    }

    /** As a virtual function's port is. */
    public FakePort needsGlobalRoute() {
        needsGlobalRoute = true;
        return this;
    }

    public FakePort pkeys(Integer... table) {
        pkeys = List.of(table);
        return this;
    }

    PortInfo describe(String device, int number, int unique) {
        List<PortInfo.Address> ips = addresses.stream()
                .map(text -> new PortInfo.Address(InetAddress.ofLiteral(text), 24))
                .toList();
        List<PortInfo.Gid> gids = new ArrayList<>();
        if (protocol == PortInfo.Protocol.ROCE_V2) {
            addBothVersions(gids, FACTORY_PREFIX, unique);
            for (PortInfo.Address ip : ips) {
                addBothVersions(
                        gids,
                        0,
                        0xffff_0000_0000L
                                | Integer.toUnsignedLong(
                                        ByteBuffer.wrap(ip.ip().getAddress()).getInt()));
            }
        } else {
            gids.add(new PortInfo.Gid(0, prefix, unique, protocol));
        }
        return new PortInfo(
                device,
                number,
                state,
                mtu,
                100_000,
                maxMessage,
                needsGlobalRoute,
                new PortInfo.Lids(unique << 7, lmc, 1, 0),
                gids,
                protocol == PortInfo.Protocol.IWARP ? List.of() : pkeys,
                ips);
    }

    private static void addBothVersions(List<PortInfo.Gid> gids, long high, long low) {
        gids.add(new PortInfo.Gid(gids.size(), high, low, PortInfo.Protocol.ROCE_V1));
        gids.add(new PortInfo.Gid(gids.size(), high, low, PortInfo.Protocol.ROCE_V2));
    }
}
