package io.verbena.platform.topology;

import java.io.File;
import java.nio.file.Path;
import java.util.Objects;

/** This host's RDMA devices, as the kernel shows them without any library. */
public final class RdmaDevices {
    private static final String SYSFS = "/sys/class/infiniband";

    private RdmaDevices() {}

    /** Such as {@code mlx5_0}. */
    public static String[] names() {
        return list(SYSFS);
    }

    /** A device's directory in sysfs. */
    public static Path directory(String device) {
        return Path.of(SYSFS, device);
    }

    /** Whether there is a device file through which a program can use verbs. */
    public static boolean offerVerbs() {
        for (String node : list("/dev/infiniband")) {
            if (node.startsWith("uverbs")) {
                return true;
            }
        }
        return false;
    }

    private static String[] list(String directory) {
        return Objects.requireNonNullElse(new File(directory).list(), new String[0]);
    }
}
