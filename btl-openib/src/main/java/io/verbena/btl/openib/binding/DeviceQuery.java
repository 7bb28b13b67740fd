package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.RdmaCore.ibv;
import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.bigEndian;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.u16;
import static io.verbena.btl.openib.binding.VerbsStructs.u8;

import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.topology.RdmaDevices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Describes a device and its ports, from libibverbs and sysfs. */
final class DeviceQuery {
    static final List<String> STATES = List.of("NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER");

    /** Data rates of a lane in Mbit/s, from SDR to XDR, and lanes of a link; each by the bit that the port reports. */
    private static final int[] LANE_RATES = {2000, 4000, 8000, 10_000, 13_640, 25_000, 50_000, 100_000, 200_000};

    private static final int[] LANES = {1, 4, 8, 12, 2};

    /** A GID index is one byte in an address handle. */
    private static final int ADDRESSABLE_GIDS = 256;

    private final String name;
    private final long context;
    private final boolean iwarp;
    private final Path sysfs;
    private final Arena arena;

    private DeviceQuery(String name, long context, boolean iwarp, Arena arena) {
        this.name = name;
        this.context = context;
        this.iwarp = iwarp;
        this.arena = arena;
        sysfs = RdmaDevices.directory(name);
    }

    static DeviceInfo of(String name, long device, long context) {
        boolean iwarp = i32(device + VerbsAbi.IbvDevice.TRANSPORT_TYPE) == VerbsAbi.IBV_TRANSPORT_IWARP;
        try (Arena arena = Arena.ofConfined()) {
            return new DeviceQuery(name, context, iwarp, arena).device();
        } catch (IOException e) {
            throw new VerbsException("its description cannot be read: " + e, "Check that /sys is mounted.");
        }
    }

    static boolean hasXrc(long context) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, VerbsAbi.IbvDeviceAttr.SIZE);
            RdmaCore.run(ibv(), "ibv_query_device", context, attributes);
            return (i32(attributes + VerbsAbi.IbvDeviceAttr.DEVICE_CAP_FLAGS) & VerbsAbi.IBV_DEVICE_XRC) != 0;
        }
    }

    private DeviceInfo device() throws IOException {
        long attributes = allocate(arena, VerbsAbi.IbvDeviceAttr.SIZE);
        RdmaCore.run(ibv(), "ibv_query_device", context, attributes);
        List<PortInfo> ports = new ArrayList<>();
        for (int port = 1; port <= u8(attributes + VerbsAbi.IbvDeviceAttr.PHYS_PORT_CNT); port++) {
            ports.add(port(port));
        }
        return new DeviceInfo(
                name,
                i32(attributes + VerbsAbi.IbvDeviceAttr.VENDOR_ID),
                i32(attributes + VerbsAbi.IbvDeviceAttr.VENDOR_PART_ID),
                i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_QP),
                i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_QP_WR),
                i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_SRQ) == 0
                        ? 0
                        : i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_SRQ_WR),
                i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_CQE),
                Math.min(
                        i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_QP_RD_ATOM),
                        i32(attributes + VerbsAbi.IbvDeviceAttr.MAX_QP_INIT_RD_ATOM)),
                i32(attributes + VerbsAbi.IbvDeviceAttr.ATOMIC_CAP) != VerbsAbi.IBV_ATOMIC_NONE,
                ports);
    }

    private PortInfo port(int port) throws IOException {
        long attributes = allocate(arena, VerbsAbi.IbvPortAttr.SIZE);
        RdmaCore.run(ibv(), "ibv_query_port", context, port, attributes);
        boolean ethernet = u8(attributes + VerbsAbi.IbvPortAttr.LINK_LAYER) == VerbsAbi.IBV_LINK_LAYER_ETHERNET;
        List<PortInfo.Gid> gids = gids(port, i32(attributes + VerbsAbi.IbvPortAttr.GID_TBL_LEN), ethernet);
        return new PortInfo(
                name,
                port,
                STATES.get(i32(attributes + VerbsAbi.IbvPortAttr.STATE)),
                VerbsAttributes.mtuBytes(i32(attributes + VerbsAbi.IbvPortAttr.ACTIVE_MTU)),
                (long) byBit(LANE_RATES, u8(attributes + VerbsAbi.IbvPortAttr.ACTIVE_SPEED))
                        * byBit(LANES, u8(attributes + VerbsAbi.IbvPortAttr.ACTIVE_WIDTH)),
                Integer.toUnsignedLong(i32(attributes + VerbsAbi.IbvPortAttr.MAX_MSG_SZ)),
                (u8(attributes + VerbsAbi.IbvPortAttr.FLAGS) & VerbsAbi.IBV_QPF_GRH_REQUIRED) != 0,
                new PortInfo.Lids(
                        u16(attributes + VerbsAbi.IbvPortAttr.LID),
                        u8(attributes + VerbsAbi.IbvPortAttr.LMC),
                        u16(attributes + VerbsAbi.IbvPortAttr.SM_LID),
                        u8(attributes + VerbsAbi.IbvPortAttr.SM_SL)),
                gids,
                pkeys(port, u16(attributes + VerbsAbi.IbvPortAttr.PKEY_TBL_LEN)),
                addresses(
                        iwarp
                                ? interfacesOfMac(gids)
                                : ethernet ? interfacesOfGids(port, gids) : interfacesOfPort(port)));
    }

    /** A value that is too new for the field reads as 0, and takes the table's last entry. */
    private static int byBit(int[] table, int bit) {
        return table[Math.min(Integer.numberOfTrailingZeros(bit), table.length - 1)];
    }

    private List<PortInfo.Gid> gids(int port, int count, boolean ethernet) {
        long gid = allocate(arena, 16);
        ByteBuffer halves = bigEndian(gid, 16);
        List<PortInfo.Gid> gids = new ArrayList<>();
        for (int index = 0; index < Math.min(count, ADDRESSABLE_GIDS); index++) {
            // An unused entry is all zeros, or on InfiniBand the prefix alone. An iWARP port's is its MAC address.
            if ((int) ibv().call("ibv_query_gid", context, port, index, gid) == 0
                    && (halves.getLong(8) != 0 || (iwarp && index == 0))) {
                gids.add(
                        new PortInfo.Gid(index, halves.getLong(0), halves.getLong(8), protocol(port, index, ethernet)));
            }
        }
        return gids;
    }

    private PortInfo.Protocol protocol(int port, int index, boolean ethernet) {
        if (iwarp) {
            return PortInfo.Protocol.IWARP;
        }
        if (!ethernet) {
            return PortInfo.Protocol.INFINIBAND;
        }
        return gidAttribute(port, "types", index).equals("RoCE v2")
                ? PortInfo.Protocol.ROCE_V2
                : PortInfo.Protocol.ROCE_V1;
    }

    private List<Integer> pkeys(int port, int count) {
        long pkey = allocate(arena, 2);
        List<Integer> pkeys = new ArrayList<>();
        for (int index = 0;
                index < count && (int) ibv().call("ibv_query_pkey", context, port, index, pkey) == 0;
                index++) {
            pkeys.add((int) bigEndian(pkey, 2).getChar());
        }
        return pkeys;
    }

    private Set<String> interfacesOfGids(int port, List<PortInfo.Gid> gids) {
        Set<String> interfaces = new LinkedHashSet<>();
        for (PortInfo.Gid gid : gids) {
            interfaces.add(gidAttribute(port, "ndevs", gid.index()));
        }
        return interfaces;
    }

    /** Nothing in sysfs ties an iWARP port to its interface, unless both are on one PCI device, which siw is not. */
    private static Set<String> interfacesOfMac(List<PortInfo.Gid> gids) throws SocketException {
        Set<String> interfaces = new TreeSet<>();
        for (NetworkInterface candidate : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            byte[] mac = candidate.getHardwareAddress();
            for (PortInfo.Gid gid : gids) {
                if (mac != null && Arrays.equals(mac, Arrays.copyOf(gid.addressBytes(), mac.length))) {
                    interfaces.add(candidate.getName());
                }
            }
        }
        return interfaces;
    }

    private Set<String> interfacesOfPort(int port) throws IOException {
        Set<String> interfaces = new LinkedHashSet<>();
        Path directory = sysfs.resolve("device/net");
        if (Files.isDirectory(directory)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
                for (Path entry : entries) {
                    if (read(entry.resolve("dev_port")).equals(Integer.toString(port - 1))) {
                        interfaces.add(entry.getFileName().toString());
                    }
                }
            }
        }
        return interfaces;
    }

    private static List<PortInfo.Address> addresses(Set<String> interfaces) throws SocketException {
        List<PortInfo.Address> addresses = new ArrayList<>();
        for (String interfaceName : interfaces) {
            NetworkInterface found = NetworkInterface.getByName(interfaceName);
            if (found != null) {
                for (InterfaceAddress address : found.getInterfaceAddresses()) {
                    addresses.add(new PortInfo.Address(address.getAddress(), address.getNetworkPrefixLength()));
                }
            }
        }
        return addresses;
    }

    private String gidAttribute(int port, String attribute, int index) {
        return read(sysfs.resolve("ports/" + port + "/gid_attrs/" + attribute + "/" + index));
    }

    /** The kernel refuses to read an attribute that does not apply. */
    private static String read(Path attribute) {
        try {
            return Files.readString(attribute).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
