package io.verbena.spi.net;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.ProcessContext;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Which of a host's addresses the user lets us use: for btl tcp, for ports, and for UCX's sockets. */
public final class AddressFilter {
    private final List<String> names = new ArrayList<>();
    private final List<Subnet> networks = new ArrayList<>();
    private final Settings settings;
    private final boolean including;
    private final int disabledFamily;

    private AddressFilter(Settings settings, boolean including, int disabledFamily) {
        this.settings = settings;
        this.including = including;
        this.disabledFamily = disabledFamily;
    }

    /** Reads the settings, and throws {@link VerbenaException} if they are malformed or clash. */
    public static AddressFilter of(Settings settings) {
        boolean including = !settings.get(BtlComponent.TCP_IF_INCLUDE).isEmpty();
        if (including
                && settings.isSet(BtlComponent.TCP_IF_EXCLUDE)
                && !settings.get(BtlComponent.TCP_IF_EXCLUDE).isEmpty()) {
            throw new VerbenaException(
                    "btl_tcp_if_include (from " + settings.source(BtlComponent.TCP_IF_INCLUDE)
                            + ") and btl_tcp_if_exclude (from " + settings.source(BtlComponent.TCP_IF_EXCLUDE)
                            + ") are both set.",
                    "Set only one. An empty value cancels one that comes from a file.");
        }
        int disabledFamily = settings.get(BtlComponent.TCP_DISABLE_FAMILY);
        if (disabledFamily != 0 && disabledFamily != 4 && disabledFamily != 6) {
            throw settings.invalid(BtlComponent.TCP_DISABLE_FAMILY, "0, 4 or 6");
        }
        AddressFilter filter = new AddressFilter(settings, including, disabledFamily);
        Param<List<String>> list = including ? BtlComponent.TCP_IF_INCLUDE : BtlComponent.TCP_IF_EXCLUDE;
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

    /** Throws {@link VerbenaException} if the user has named the interfaces to use, and this host has none of them. */
    public void checkThisHost() {
        if (!including) {
            return;
        }
        List<LocalAddress> all = LocalAddress.ofThisHost();
        if (all.stream().noneMatch(this::allows)) {
            throw new VerbenaException(
                    "btl_tcp_if_include is \"" + settings.text(BtlComponent.TCP_IF_INCLUDE) + "\" (from "
                            + settings.source(BtlComponent.TCP_IF_INCLUDE) + "), but host " + ProcessContext.hostName()
                            + " has no such interface that is up. It has " + all + ".",
                    "Name one of those, or give a CIDR network that fits every host.");
        }
    }

    /** Those of a host's addresses that other hosts may dial, IPv4 first. */
    public List<LocalAddress> usable(List<LocalAddress> all) {
        return all.stream()
                .filter(own -> allows(own) && !own.address().isLoopbackAddress())
                // An IPv6 link-local address does not say which link it is on.
                .filter(own ->
                        own.address() instanceof Inet4Address || !own.address().isLinkLocalAddress())
                .sorted(Comparator.comparingInt(
                                (LocalAddress own) -> own.address().getAddress().length)
                        .thenComparing(LocalAddress::interfaceName))
                .toList();
    }

    /** Whether the lists and the choice of family let an address through. */
    public boolean allows(LocalAddress candidate) {
        int family = candidate.address() instanceof Inet4Address ? 4 : 6;
        return family != disabledFamily && isListed(candidate) == including;
    }

    /** What processes of one host use, whatever the lists say. */
    public InetAddress loopback() {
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
