package io.verbena.launcher.doctor;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Selection;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.Validation;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Looks at this host's software, settings, shared memory and interfaces. */
final class HostCheck {
    /** Room for the rings and segments of a few dozen ranks. */
    private static final long ENOUGH_SHARED_MEMORY = 256L << 20;

    private final Catalog catalog;
    private final HostReport report;

    HostCheck(Catalog catalog, HostReport report) {
        this.catalog = catalog;
        this.report = report;
    }

    /** Returns the settings in force; none if they are faulty. */
    Settings run(SettingsLoader sources) {
        report.note(CheckTopic.VERBENA, "", VerbenaVersion.NUMBER);
        report.note(
                CheckTopic.JDK,
                "",
                Runtime.version() + " (" + System.getProperty("java.vendor") + ", " + System.getProperty("os.arch")
                        + ")");
        Settings settings = checkSettings(sources);
        catalog.frameworks().forEach(framework -> checkComponents(framework, settings));
        checkSharedMemory(
                catalog.find("btl_sm_backing_directory").map(settings::text).orElse("/dev/shm"));
        checkInterfaces();
        return settings;
    }

    private Settings checkSettings(SettingsLoader sources) {
        try {
            Settings settings = sources.load();
            List<Setting> own = sources.readHere();
            report.note(
                    CheckTopic.FILES,
                    own.stream()
                            .map(setting -> setting.source().place())
                            .distinct()
                            .toList());
            own.forEach(setting -> report.note(CheckTopic.FILES, "set " + setting.name(), '"' + setting.text() + '"'));
            for (String warning : Validation.check(settings, catalog)) {
                String[] parts = warning.split("\n  Fix: +", 2);
                report.warn(parts[0], parts.length > 1 ? parts[1] : "Correct the setting, or remove it.");
            }
            return settings;
        } catch (VerbenaException e) {
            report.fail(e.what(), e.fix());
            return Settings.of(Map.of());
        }
    }

    private void checkComponents(Framework<?> framework, Settings settings) {
        Selection selection = catalog.selection(framework, settings);
        for (Component component : catalog.components(framework)) {
            String name = framework.name() + " " + component.name();
            if (!selection.allows(component)) {
                report.note(CheckTopic.COMPONENTS, name, "excluded");
                continue;
            }
            Optional<String> obstacle = component.unavailable(settings);
            StringBuilder state = new StringBuilder(
                    obstacle.map(reason -> "unavailable: " + reason).orElse("available"));
            component.facts(settings).forEach((label, value) -> state.append("; " + label + ": " + value));
            report.note(CheckTopic.COMPONENTS, name, state.toString());
            if (obstacle.isPresent() && selection.requests(component)) {
                report.fail(
                        name + " is asked for, but cannot run: " + obstacle.get() + "\n  Where: "
                                + settings.setting(framework.selection()).where(),
                        "Supply what it lacks, or take it out of the " + framework.name() + " list.");
            }
        }
    }

    private void checkSharedMemory(String directory) {
        File folder = new File(directory);
        String fix = "Mount a larger tmpfs there (docker run --shm-size=4g), or set btl_sm_backing_directory to one.";
        if (!folder.isDirectory() || !folder.canWrite()) {
            report.note(CheckTopic.SHARED_MEMORY, "", directory + ", unusable");
            report.warn(directory + " is not a folder that this user may write to, so ranks cannot share memory.", fix);
            return;
        }
        report.note(CheckTopic.SHARED_MEMORY, "", directory + ", " + (folder.getTotalSpace() >> 20) + " MiB");
        if (folder.getUsableSpace() < ENOUGH_SHARED_MEMORY) {
            report.warn(
                    directory + " has only " + (folder.getUsableSpace() >> 20)
                            + " MiB free, too little for many ranks.",
                    fix);
        }
    }

    private void checkInterfaces() {
        Set<String> networks = new TreeSet<>();
        try {
            for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
                for (InterfaceAddress bound :
                        device.isUp() ? device.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                    InetAddress address =
                            InetAddress.getByAddress(bound.getAddress().getAddress());
                    if (!address.isLoopbackAddress() && !address.isLinkLocalAddress()) {
                        report.addresses.put(address.getHostAddress(), device.getName());
                        networks.add(
                                network(address, bound.getNetworkPrefixLength()) + " (MTU " + device.getMTU() + ")");
                    }
                }
            }
        } catch (IOException e) {
            report.warn(
                    "The network interfaces cannot be listed: " + e.getMessage(),
                    "Bring up at least loopback: ip link set lo up.");
        }
        report.note(CheckTopic.NETWORKS, networks);
    }

    private static String network(InetAddress address, int prefix) throws IOException {
        byte[] bytes = address.getAddress();
        for (int bit = prefix; bit < Byte.SIZE * bytes.length; bit++) {
            bytes[bit / Byte.SIZE] &= (byte) ~(0x80 >> (bit % Byte.SIZE));
        }
        return InetAddress.getByAddress(bytes).getHostAddress() + "/" + prefix;
    }
}
