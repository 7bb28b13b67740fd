package io.verbena.platform.net;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Which of a host's addresses the user lets us use: for btl tcp, for ports, and for UCX's sockets. */
public final class InterfaceFilter {
    /** This and the next two govern every socket of a job, whether or not btl tcp is in use. */
    public static final Param<List<String>> IF_INCLUDE = Param.list("btl_tcp_if_include")
            .level(1)
            .help(
                    "The only interfaces to use between hosts, for ports and UCX's sockets too, by name or CIDR network: eth0,10.1.0.0/16. Ranks on one host always use loopback.");

    public static final Param<List<String>> IF_EXCLUDE = Param.list("btl_tcp_if_exclude")
            .defaultValue("127.0.0.1/8,sppp")
            .level(1)
            .help(
                    "Interfaces not to use between hosts, by name or CIDR network. It cannot be set beside btl_tcp_if_include.");
    public static final Param<Integer> DISABLE_FAMILY = Param.integer("btl_tcp_disable_family")
            .defaultValue(0)
            .level(2)
            .help("4 to do without IPv4, 6 to do without IPv6, 0 to use both.");

    private final List<String> names = new ArrayList<>();
    private final List<Subnet> networks = new ArrayList<>();
    private final Settings settings;
    private final boolean including;
    private final int disabledFamily;

    private InterfaceFilter(Settings settings, boolean including, int disabledFamily) {
        this.settings = settings;
        this.including = including;
        this.disabledFamily = disabledFamily;
    }

    /** Reads the settings, and throws {@link VerbenaException} if they are malformed or clash. */
    public static InterfaceFilter of(Settings settings) {
        boolean including = !settings.get(IF_INCLUDE).isEmpty();
        if (including && settings.isSet(IF_EXCLUDE) && !settings.get(IF_EXCLUDE).isEmpty()) {
            throw new VerbenaException(
                    "btl_tcp_if_include (from " + settings.source(IF_INCLUDE)
                            + ") and btl_tcp_if_exclude (from " + settings.source(IF_EXCLUDE)
                            + ") are both set.",
                    "Set only one. An empty value cancels one that comes from a file.");
        }
        int disabledFamily = settings.get(DISABLE_FAMILY);
        if (disabledFamily != 0 && disabledFamily != 4 && disabledFamily != 6) {
            throw settings.invalid(DISABLE_FAMILY, "0, 4 or 6");
        }
        InterfaceFilter filter = new InterfaceFilter(settings, including, disabledFamily);
        Param<List<String>> list = including ? IF_INCLUDE : IF_EXCLUDE;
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
                    "btl_tcp_if_include is \"" + settings.text(IF_INCLUDE) + "\" (from "
                            + settings.source(IF_INCLUDE) + "), but host " + LocalHost.name()
                            + " has no such interface that is up. It has " + all + ".",
                    "Name one of those, or give a CIDR network that fits every host.");
        }
    }

    /** Those of a host's addresses that other hosts may connect to, IPv4 first. */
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
