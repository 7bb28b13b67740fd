package io.verbena.btl.openib.verbs;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One port of a device, as it was when the device was opened.
 *
 * @param state such as {@code ACTIVE} or {@code DOWN}
 * @param mtu in bytes
 * @param bandwidth in Mbit/s
 * @param needsGlobalRoute whether even InfiniBand packets within a subnet go by GID, as they do to a virtual function
 * @param gids the entries of its GID table that are in use
 * @param addresses those of its network interfaces: Ethernet, VLAN or IP over InfiniBand
 */
public record PortInfo(
        String device,
        int number,
        String state,
        int mtu,
        long bandwidth,
        long maxMessage,
        boolean needsGlobalRoute,
        Lids lids,
        List<Gid> gids,
        List<Integer> pkeys,
        List<Address> addresses) {

    /** The protocols that two ports must share to talk. */
    public enum Protocol {
        INFINIBAND,
        ROCE_V1,
        ROCE_V2,
        IWARP
    }

    /** A port's InfiniBand addresses, {@code 2^lmc} from {@code base} on, and the way to its subnet manager. */
    public record Lids(int base, int lmc, int managerLid, int managerServiceLevel) {}

    /** An entry of a GID table, in two big-endian halves. */
    public record Gid(int index, long prefix, long id, Protocol protocol) {
        private static final long IPV4_MARK = 0xffff;

        /** Whether it is an IPv4 address in IPv6 form, as RoCE makes them. */
        public boolean isIpv4() {
            return prefix == 0 && id >>> Integer.SIZE == IPV4_MARK;
        }

        /** The 4 bytes of its IPv4 address, or else all 16. */
        public byte[] addressBytes() {
            return isIpv4()
                    ? ByteBuffer.allocate(4).putInt((int) id).array()
                    : ByteBuffer.allocate(16).putLong(prefix).putLong(id).array();
        }
    }

    /** An IP address, and the length of its network's prefix. */
    public record Address(InetAddress ip, int prefixLength) {}

    public boolean isActive() {
        return state.equals("ACTIVE");
    }

    /** Such as {@code mlx5_0:1}. */
    public String name() {
        return device + ":" + number;
    }
}
