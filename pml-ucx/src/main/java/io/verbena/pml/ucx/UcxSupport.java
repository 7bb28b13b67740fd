package io.verbena.pml.ucx;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.topology.RdmaDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Judges what UCX offers by {@code pml_ucx_tls} and {@code pml_ucx_devices}. A resource reads {@code rc_verbs/mlx5_0:1}. */
final class UcxSupport {

    private static final String ANY = "any";

    private final Settings settings;

    UcxSupport(Settings settings) {
        this.settings = settings;
    }

    static boolean hostHasRdmaDevice() {
        return RdmaDevices.names().length > 0;
    }

    Optional<String> whyNoTransport(List<String> resources) {
        return resources.stream().anyMatch(this::hasListedTransport)
                ? Optional.empty()
                : Optional.of(mismatch(UcxParams.TLS, resources));
    }

    Optional<String> whyUnsupported(List<String> resources) {
        if (resources.stream().anyMatch(resource -> hasListedTransport(resource) && hasListedDevice(resource))) {
            return Optional.empty();
        }
        return whyNoTransport(resources).or(() -> Optional.of(mismatch(UcxParams.DEVICES, resources)));
    }

    private String mismatch(Param<List<String>> list, List<String> resources) {
        return "UCX offers " + String.join(",", resources) + ", and none fits " + list + " = " + settings.text(list);
    }

    private boolean hasListedTransport(String resource) {
        List<String> names = new ArrayList<>(settings.get(UcxParams.TLS));
        boolean negated = !names.isEmpty() && names.getFirst().startsWith("^");
        if (negated) {
            names.set(0, names.getFirst().substring(1));
        }
        String transport = resource.substring(0, resource.indexOf('/'));
        return names.stream().anyMatch(name -> name.equalsIgnoreCase(ANY) || name.equalsIgnoreCase(transport))
                != negated;
    }

    private boolean hasListedDevice(String resource) {
        String device = resource.substring(resource.indexOf('/') + 1).replaceFirst(":.*", "");
        String driver = driverOf(device);
        for (String pattern : settings.get(UcxParams.DEVICES)) {
            Pattern glob = Pattern.compile(
                    Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
            if (pattern.equalsIgnoreCase(ANY)
                    || glob.matcher(driver).matches()
                    || glob.matcher(device).matches()) {
                return true;
            }
        }
        return false;
    }

    private static String driverOf(String device) {
        try {
            return String.valueOf(
                    Files.readSymbolicLink(RdmaDevices.directory(device).resolve("device/driver"))
                            .getFileName());
        } catch (IOException softwareDevice) {
            return device;
        }
    }
}
