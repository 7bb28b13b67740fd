package io.verbena.launcher.doctor;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks at the RDMA devices and the locked-memory limit, as the kernel shows them. It opens no device. */
final class RdmaCheck {
    private static final String FACTORY_PREFIX = "fe80:0000:0000:0000";

    private final Path root;
    private final HostReport report;
    private final List<String> ports = new ArrayList<>();
    private final List<String> prefixes = new ArrayList<>();

    /** {@code root} holds proc, sys and dev. */
    RdmaCheck(Path root, HostReport report) {
        this.root = root;
        this.report = report;
    }

    void run() {
        for (Path device : list(root.resolve("sys/class/infiniband"))) {
            list(device.resolve("ports"))
                    .forEach(port -> checkPort(device.getFileName() + ":" + port.getFileName(), port));
        }
        report.note(CheckTopic.HCAS, ports);
        report.note(CheckTopic.SUBNETS, new TreeSet<>(prefixes));
        if (Collections.frequency(prefixes, FACTORY_PREFIX) > 1) {
            report.warn(
                    "Several ports have the factory subnet prefix, so separate fabrics cannot be told apart.",
                    "If they are on separate fabrics, give each its own subnet_prefix in opensm.conf.");
        }
        if (!ports.isEmpty()) {
            checkAccess();
        }
        checkMemlock();
    }

    private void checkPort(String name, Path port) {
        String state = afterNumber(read(port.resolve("state")));
        String layer = read(port.resolve("link_layer"));
        boolean infiniBand = layer.equals("InfiniBand");
        ports.add(name + " " + state + " (" + layer + ", " + read(port.resolve("rate")) + ")");
        if (state.equals("ACTIVE")) {
            String gid = read(port.resolve("gids/0"));
            if (infiniBand && gid.startsWith(":", FACTORY_PREFIX.length())) {
                prefixes.add(gid.substring(0, FACTORY_PREFIX.length()));
            }
        } else if (state.equals("DOWN")) {
            report.warn(
                    "The port " + name + " is DOWN (" + afterNumber(read(port.resolve("phys_state"))) + ").",
                    (infiniBand
                                    ? "Check its cable and the switch's port"
                                    : "Bring its Ethernet interface up with ip link set")
                            + ", unless it is meant to be unused.");
        } else {
            report.warn(
                    "The port " + name + " has a link, but its state is " + state + ".",
                    "Start a subnet manager, such as opensm, on this fabric.");
        }
    }

    private void checkAccess() {
        if (list(root.resolve("dev/infiniband")).stream()
                .noneMatch(node -> node.getFileName().toString().startsWith("uverbs") && Files.isWritable(node))) {
            report.warn(
                    "There is an HCA, but no /dev/infiniband/uverbs* that this user may open.",
                    "Run modprobe ib_uverbs and install rdma-core's udev rules. In a container, pass in /dev/infiniband.");
        }
    }

    private void checkMemlock() {
        Matcher limit = Pattern.compile("Max locked memory +(\\d+)").matcher(read(root.resolve("proc/self/limits")));
        String value = limit.find() ? Long.parseUnsignedLong(limit.group(1)) / 1024 + " KiB" : "unlimited";
        report.note(CheckTopic.MEMLOCK, "", value);
        if (!ports.isEmpty() && !value.equals("unlimited")) {
            report.warn(
                    "Locked memory is limited to " + value + ", and RDMA buffers count against that.",
                    "Add \"* - memlock unlimited\" to /etc/security/limits.conf, set LimitMEMLOCK=infinity for sshd and slurmd, and log in again.");
        }
    }

    /** The kernel writes states as {@code 4: ACTIVE}. */
    private static String afterNumber(String text) {
        return text.substring(text.indexOf(':') + 1).strip();
    }

    private static List<Path> list(Path folder) {
        File[] files = folder.toFile().listFiles();
        return files == null
                ? List.of()
                : Arrays.stream(files).map(File::toPath).sorted().toList();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException someDriversRefuseWhileDown) {
            return "unknown";
        }
    }
}
