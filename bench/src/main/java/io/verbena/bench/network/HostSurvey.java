package io.verbena.bench.network;

import io.verbena.mca.Component;
import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaVersion;
import io.verbena.mca.catalog.Catalog;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.platform.topology.RdmaDevices;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs once on each host, opens no transport, and says what there is to check. */
public final class HostSurvey {
    /** The settings that go into the report. Others, such as the launcher's, may hold passwords. */
    private static final Pattern REPORTED = Pattern.compile("(btl|pml|osc|mpool|rcache)(_.*)?|mpi_leave_pinned.*");

    private static final Pattern OF_A_NETWORK = Pattern.compile("(btl_tcp|btl_openib|pml_ucx)_.*");
    private static final Pattern QUEUE_SIZE = Pattern.compile("[PSX],(\\d{1,9})");

    private final Settings settings = Settings.load();
    private final Catalog catalog = Catalog.load();

    private HostSurvey() {}

    public static void main(String[] args) throws IOException {
        new HostSurvey().run();
    }

    private void run() throws IOException {
        fact("Verbena " + VerbenaVersion.NUMBER + ", JDK " + Runtime.version() + ", Linux "
                + System.getProperty("os.version") + ", " + System.getProperty("os.arch"));
        Matcher memlock =
                Pattern.compile("Max locked memory +(\\S+)").matcher(read(ProcFs.ROOT.resolve("self/limits")));
        fact("Locked memory: " + (memlock.find() ? memlock.group(1) : "unknown"));
        Optional<String> noVerbs = component("btl", "openib").unavailable(settings);
        String ucx = component("pml", "ucx").facts(settings).getOrDefault("UCX version", "none");
        fact("openib: " + noVerbs.orElse("available"));
        fact("UCX: " + ucx);
        // jucx has a library for no other processor.
        boolean hasUcx =
                !ucx.startsWith("none") && System.getProperty("os.arch").equals("amd64");
        boolean hasRdma = false;
        for (String device : new TreeSet<>(List.of(RdmaDevices.names()))) {
            hasRdma |= surveyDevice(device, noVerbs.isEmpty(), hasUcx && RdmaDevices.offerVerbs());
        }
        surveyInterfaces(hasUcx && !hasRdma);
        surveySettings();
    }

    private Component component(String framework, String name) {
        return catalog.components(catalog.framework(framework).orElseThrow()).stream()
                .filter(component -> component.isCalled(name))
                .findFirst()
                .orElseThrow();
    }

    /** Returns whether it has an active port. */
    private boolean surveyDevice(String device, boolean openib, boolean ucx) {
        Path folder = RdmaDevices.directory(device);
        String type = read(folder.resolve("node_type"));
        String[] numbers =
                Objects.requireNonNullElse(folder.resolve("ports").toFile().list(), new String[0]);
        boolean any = false;
        for (String number : new TreeSet<>(List.of(numbers))) {
            Path port = folder.resolve("ports").resolve(number);
            String name = device + ":" + number;
            String state = read(port.resolve("state")).replaceFirst("\\d+: ", "");
            fact("Port " + name + ": " + state + ", " + read(port.resolve("link_layer")) + ", "
                    + read(port.resolve("rate")) + ", board " + read(folder.resolve("board_id")) + ", firmware "
                    + read(folder.resolve("fw_ver")));
            if (isExcluded(device, name)) {
                continue;
            }
            if (!state.equals("ACTIVE")) {
                RankLine.print(Host.INACTIVE, name + " " + state);
                continue;
            }
            any = true;
            if (openib && (type.endsWith("CA") || type.endsWith("RNIC"))) {
                RankLine.print(Host.PORT, "openib " + name);
            }
            if (ucx && type.endsWith("CA")) {
                RankLine.print(Host.PORT, "ucx " + name);
            }
        }
        return any;
    }

    private boolean isExcluded(String device, String port) {
        List<String> included = list("btl_openib_if_include");
        List<String> names = List.of(device, port);
        return !Collections.disjoint(list("btl_openib_if_exclude"), names)
                || (!included.isEmpty() && Collections.disjoint(included, names));
    }

    private List<String> list(String parameter) {
        String text = settings.text(catalog.find(parameter).orElseThrow()).strip();
        return text.isEmpty() ? List.of() : List.of(text.split("\\s*,\\s*", -1));
    }

    private void surveyInterfaces(boolean ucx) throws IOException {
        for (LocalAddress own : InterfaceFilter.of(settings).usable(LocalAddress.ofThisHost())) {
            String name = own.interfaceName();
            if (!own.address().isLoopbackAddress()) {
                fact("Interface " + name + ": MTU "
                        + NetworkInterface.getByName(name).getMTU()
                        + (own.speed() > 0 ? ", " + own.speed() + " Mbit/s" : ""));
                RankLine.print(Host.ADDRESS, name + " " + own.address().getHostAddress());
                RankLine.print(Host.PORT, "tcp " + name);
                if (ucx) {
                    RankLine.print(Host.PORT, "ucx " + name);
                }
            }
        }
    }

    private void surveySettings() {
        for (Setting setting : settings.winners()) {
            if (REPORTED.matcher(setting.name()).matches()) {
                fact(setting.name() + " = " + setting.text());
            }
        }
        new TreeMap<>(System.getenv()).forEach((name, value) -> {
            if (name.startsWith("UCX_")) {
                fact(name + "=" + value);
            }
        });
        for (String name : catalog.names()) {
            Param<?> parameter = catalog.find(name).orElseThrow();
            if (OF_A_NETWORK.matcher(name).matches() && settings.get(parameter) instanceof Long size) {
                RankLine.print(Host.THRESHOLD, name + " " + size);
            }
        }
        String queues = "btl_openib_receive_queues";
        QUEUE_SIZE
                .matcher(settings.text(catalog.find(queues).orElseThrow()))
                .results()
                .forEach(queue -> RankLine.print(Host.THRESHOLD, queues + " " + queue.group(1)));
    }

    private static void fact(String text) {
        RankLine.print(Host.FACT, text);
    }

    private static String read(Path file) {
        try {
            String text = Files.readString(file).strip();
            return text.isEmpty() ? "unknown" : text;
        } catch (IOException notEveryDriverHasIt) {
            return "unknown";
        }
    }
}
