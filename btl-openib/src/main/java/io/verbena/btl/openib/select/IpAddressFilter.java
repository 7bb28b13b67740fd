package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Applies {@code btl_openib_ipaddr_include} or {@code btl_openib_ipaddr_exclude}. */
public final class IpAddressFilter {
    private final Param<List<String>> param;
    private final List<PortInfo.Address> networks = new ArrayList<>();

    /** Refuses a malformed network, and both lists at once. */
    public static void check(Settings settings) {
        var _ = new IpAddressFilter(settings);
    }

    IpAddressFilter(Settings settings) {
        PortParams.checkNotBoth(settings, PortParams.IPADDR_INCLUDE, PortParams.IPADDR_EXCLUDE);
        param = settings.get(PortParams.IPADDR_INCLUDE).isEmpty()
                ? PortParams.IPADDR_EXCLUDE
                : PortParams.IPADDR_INCLUDE;
        for (String text : settings.get(param)) {
            int slash = text.indexOf('/');
            try {
                int length = slash < 0
                        ? Integer.SIZE
                        : Objects.checkIndex(Integer.parseInt(text.substring(slash + 1)), Integer.SIZE + 1);
                networks.add(new PortInfo.Address(
                        Inet4Address.ofLiteral(slash < 0 ? text : text.substring(0, slash)), length));
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw settings.invalid(param, "a comma list of IPv4 networks, such as 192.168.1.0/24");
            }
        }
    }

    /** The first 64 bits of an address's network, which for IPv4 is its 32 bits. */
    static long networkOf(byte[] address, int prefixLength) {
        int bits = Math.min(address.length * Byte.SIZE, Long.SIZE);
        int hostBits = Math.max(0, bits - prefixLength);
        long value = new BigInteger(1, address, 0, bits / Byte.SIZE).longValue();
        return hostBits == Long.SIZE ? 0 : value >>> hostBits << hostBits;
    }

    /** The addresses of a port that may be used. */
    List<PortInfo.Address> allowed(PortInfo port) {
        List<PortInfo.Address> allowed = new ArrayList<>();
        for (PortInfo.Address address : port.addresses()) {
            if (isListed(address.ip()) == (param == PortParams.IPADDR_INCLUDE)) {
                allowed.add(address);
            }
        }
        return allowed;
    }

    /** A port whose IPv4 addresses are all excluded is left out, though it has an IPv6 one too. */
    boolean allows(PortInfo port) {
        for (PortInfo.Address address : allowed(port)) {
            if (address.ip() instanceof Inet4Address) {
                return true;
            }
        }
        return param == PortParams.IPADDR_EXCLUDE
                && allowed(port).size() == port.addresses().size();
    }

    private boolean isListed(InetAddress ip) {
        for (PortInfo.Address network : networks) {
            if (ip instanceof Inet4Address
                    && networkOf(ip.getAddress(), network.prefixLength())
                            == networkOf(network.ip().getAddress(), network.prefixLength())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return param.name();
    }
}
