package io.verbena.btl.openib.config;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The ways to connect queue pairs, the preferred one first. */
public enum ConnectMethod {
    /** Our own exchange of datagrams, for InfiniBand and RoCE. */
    UDCM,
    /** librdmacm, for any port with an IP address. */
    RDMACM;

    /** Those that {@code btl_openib_cpc_include} or {@code btl_openib_cpc_exclude} leaves. */
    public static Set<ConnectMethod> allowed(Settings settings) {
        PortParams.checkNotBoth(settings, PortParams.CPC_INCLUDE, PortParams.CPC_EXCLUDE);
        EnumSet<ConnectMethod> included = named(settings, PortParams.CPC_INCLUDE);
        EnumSet<ConnectMethod> allowed =
                included.isEmpty() ? EnumSet.complementOf(named(settings, PortParams.CPC_EXCLUDE)) : included;
        if (allowed.isEmpty()) {
            throw settings.invalid(PortParams.CPC_EXCLUDE, "a list that leaves udcm or rdmacm");
        }
        return allowed;
    }

    private static EnumSet<ConnectMethod> named(Settings settings, Param<List<String>> list) {
        EnumSet<ConnectMethod> methods = EnumSet.noneOf(ConnectMethod.class);
        for (String name : settings.get(list)) {
            methods.add(
                    switch (name.toLowerCase(Locale.ROOT)) {
                        // The last two are what Open MPI called its own exchange up to 1.6.
                        case "udcm", "oob", "xoob" -> UDCM;
                        case "rdmacm" -> RDMACM;
                        default -> throw settings.invalid(list, "a comma list of udcm and rdmacm");
                    });
        }
        return methods;
    }
}
