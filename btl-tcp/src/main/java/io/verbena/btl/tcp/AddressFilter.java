package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** Which of a host's addresses the user lets us use. */
final class AddressFilter {
    private final List<String> names = new ArrayList<>();
    private final List<Subnet> networks = new ArrayList<>();
    private final boolean including;
    private final int disabledFamily;

    private AddressFilter(boolean including, int disabledFamily) {
        this.including = including;
        this.disabledFamily = disabledFamily;
    }

    /** Reads the settings, and throws {@link VerbenaException} if they are malformed or clash. */
    static AddressFilter of(Settings settings) {
        boolean including = !settings.get(TcpParams.IF_INCLUDE).isEmpty();
        if (including
                && settings.isSet(TcpParams.IF_EXCLUDE)
                && !settings.get(TcpParams.IF_EXCLUDE).isEmpty()) {
            throw new VerbenaException(
                    "btl_tcp_if_include (from " + settings.source(TcpParams.IF_INCLUDE)
                            + ") and btl_tcp_if_exclude (from " + settings.source(TcpParams.IF_EXCLUDE)
                            + ") are both set.",
                    "Set only one. An empty value cancels one that comes from a file.");
        }
        int disabledFamily = settings.get(TcpParams.DISABLE_FAMILY);
        if (disabledFamily != 0 && disabledFamily != 4 && disabledFamily != 6) {
            throw settings.invalid(TcpParams.DISABLE_FAMILY, "0, 4 or 6");
        }
        AddressFilter filter = new AddressFilter(including, disabledFamily);
        Param<List<String>> list = including ? TcpParams.IF_INCLUDE : TcpParams.IF_EXCLUDE;
        for (String entry : settings.get(list)) {
            Subnet network = Subnet.parse(entry);
            if (network != null) {
                filter.networks.add(network);
            } else if (entry.matches("[^/\\s^]+") && !entry.matches("[0-9.]+|.*::.*")) {
                filter.names.add(entry);
            } else {
                throw settings.invalid(
                        list, "a comma list of interface names and CIDR networks, such as eth0,10.1.0.0/16");
            }
        }
        return filter;
    }

    /** Whether the user has named the interfaces to use. */
    boolean isIncluding() {
        return including;
    }

    boolean allows(LocalAddress candidate) {
        int family = candidate.address() instanceof Inet4Address ? 4 : 6;
        return family != disabledFamily && isListed(candidate) == including;
    }

    InetAddress loopback() {
        return InetAddress.ofLiteral(disabledFamily == 4 ? "::1" : "127.0.0.1");
    }

    private boolean isListed(LocalAddress candidate) {
        // A name without a number stands for its whole series: docker for docker0 and docker1.
        String series = candidate.interfaceName().replaceFirst("[0-9]+$", "");
        if (names.contains(candidate.interfaceName()) || names.contains(series)) {
            return true;
        }
        for (Subnet network : networks) {
            if (network.contains(candidate.address())) {
                return true;
            }
        }
        return false;
    }
}
