package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.ConnectMethod;
import io.verbena.btl.openib.config.DeviceDefaults;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.mca.Settings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides, port by port, whether the settings let it be used and with which addresses. */
final class PortEligibility {

    private final Settings settings;
    private final Verbs verbs;
    private final IpAddressFilter addresses;
    private final Set<ConnectMethod> methods;
    private final List<String> refusals = new ArrayList<>();

    PortEligibility(Settings settings, Verbs verbs) {
        this.settings = settings;
        this.verbs = verbs;
        addresses = new IpAddressFilter(settings);
        methods = ConnectMethod.allowed(settings);
    }

    /** Why each port was refused, such as "mlx5_0:2 is DOWN". */
    List<String> refusals() {
        return refusals;
    }

    /** Returns null, and notes why, if the port cannot be used. */
    @Nullable
    LocalPort examine(Device device, DeviceDefaults defaults, PortInfo port) {
        if (!port.isActive()) {
            return refuse(port, "is " + port.state());
        }
        if (!addresses.allows(port)) {
            return refuse(port, "is ruled out by " + addresses);
        }
        PortInfo.Gid gid = gid(port);
        if (gid == null) {
            return refuse(port, "has no GID at " + PortParams.GID_INDEX + " " + settings.text(PortParams.GID_INDEX));
        }
        boolean infiniband = gid.protocol() == PortInfo.Protocol.INFINIBAND;
        if (infiniband && !settings.get(PortParams.ALLOW_IB)) {
            return refuse(port, "is InfiniBand, and " + PortParams.ALLOW_IB + " is false");
        }
        PortParams.DeviceType type = gid.protocol() == PortInfo.Protocol.IWARP
                ? PortParams.DeviceType.IWARP
                : PortParams.DeviceType.INFINIBAND;
        if (settings.get(PortParams.DEVICE_TYPE) != type
                && settings.get(PortParams.DEVICE_TYPE) != PortParams.DeviceType.ALL) {
            return refuse(port, "is ruled out by " + PortParams.DEVICE_TYPE);
        }
        int pkeyIndex = Pkeys.indexOf(port.pkeys(), settings.get(PortParams.PKEY));
        if (pkeyIndex < 0) {
            return refuse(
                    port,
                    "is not in the partition of " + PortParams.PKEY + ", 0x"
                            + Integer.toHexString(settings.get(PortParams.PKEY)));
        }
        PortInfo.Address address = address(port, gid);
        InetAddress ip = address == null || address.ip().isLinkLocalAddress() ? null : address.ip();
        boolean datagrams = methods.contains(ConnectMethod.UDCM) && gid.protocol() != PortInfo.Protocol.IWARP;
        if (!datagrams && !methods.contains(ConnectMethod.RDMACM)) {
            return refuse(port, "is iWARP, which needs rdmacm among the connection methods");
        }
        if (!datagrams && ip == null) {
            return refuse(port, "has no IP address, which rdmacm needs");
        }
        // rdmacm routes to a port's first LID only.
        int lids = infiniband && datagrams ? lids(port) : 1;
        return new LocalPort(
                device,
                defaults,
                port,
                gid,
                subnet(gid, address),
                ip,
                datagrams ? ConnectMethod.UDCM : ConnectMethod.RDMACM,
                pkeyIndex,
                lids,
                lids * settings.get(PortParams.BTLS_PER_LID));
    }

    private @Nullable LocalPort refuse(PortInfo port, String reason) {
        refusals.add(port.name() + " " + reason);
        return null;
    }

    private PortInfo.@Nullable Gid gid(PortInfo port) {
        int index = settings.get(PortParams.GID_INDEX);
        PortInfo.Gid best = null;
        for (PortInfo.Gid gid : port.gids()) {
            if (index >= 0 ? gid.index() == index : best == null || merit(port, gid) > merit(port, best)) {
                best = gid;
            }
        }
        return best;
    }

    private int merit(PortInfo port, PortInfo.Gid gid) {
        if (!isRoce(gid)) {
            return 0;
        }
        int address = gid.prefix() == LocalPort.FACTORY_PREFIX || address(port, gid) == null ? 0 : gid.isIpv4() ? 2 : 1;
        return 2 * address + (gid.protocol() == PortInfo.Protocol.ROCE_V2 ? 1 : 0);
    }

    /** A RoCE GID is an address. Any other port takes its first, IPv4 before IPv6. */
    private PortInfo.@Nullable Address address(PortInfo port, PortInfo.Gid gid) {
        PortInfo.Address found = null;
        for (PortInfo.Address address : addresses.allowed(port)) {
            if (isRoce(gid)
                    ? Arrays.equals(address.ip().getAddress(), gid.addressBytes())
                    : address.ip() instanceof Inet4Address) {
                return address;
            }
            found = found == null && !isRoce(gid) && !address.ip().isLinkLocalAddress() ? address : found;
        }
        return found;
    }

    private long subnet(PortInfo.Gid gid, PortInfo.@Nullable Address address) {
        if (isRoce(gid) && settings.get(PortParams.RROCE_ENABLE)) {
            return 0;
        }
        return gid.protocol() == PortInfo.Protocol.INFINIBAND || address == null
                ? gid.prefix()
                : IpAddressFilter.networkOf(address.ip().getAddress(), address.prefixLength());
    }

    private int lids(PortInfo port) {
        int available = 1 << port.lids().lmc();
        int wanted = settings.get(PortParams.MAX_LMC);
        int spare = settings.get(PortParams.APM_OVER_LMC);
        int lids = wanted == 0 || spare < 0 ? available : Math.min(Math.max(wanted, 1 + spare), available);
        // The service level that any user can ask for is that between first LIDs.
        return lids > 1 && settings.get(PortParams.PATH_RECORD_SERVICE_LEVEL) > 0 && !verbs.canQueryByLid(port)
                ? 1
                : lids;
    }

    private static boolean isRoce(PortInfo.Gid gid) {
        return gid.protocol() == PortInfo.Protocol.ROCE_V1 || gid.protocol() == PortInfo.Protocol.ROCE_V2;
    }
}
