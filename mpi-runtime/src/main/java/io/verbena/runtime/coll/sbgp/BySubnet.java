package io.verbena.runtime.coll.sbgp;

import io.verbena.platform.topology.Topology;
import io.verbena.spi.job.ProcessContext;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The ranks on one InfiniBand subnet. A host with active ports on several counts under the lowest prefix. */
public final class BySubnet implements SbgpComponent {
    /** The first half of a GID as sysfs writes it: four groups of hex digits. */
    private static final int PREFIX_LENGTH = "fe80:0000:0000:0000".length();

    /** Called by {@link java.util.ServiceLoader}. */
    public BySubnet() {}

    @Override
    public String name() {
        return "ibnet";
    }

    @Override
    public long key(ProcessContext context) {
        long lowest = ALONE;
        for (File device : list(
                Topology.sysfs(context.settings()).resolve("class/infiniband").toFile())) {
            for (File port : list(new File(device, "ports"))) {
                long prefix = prefixOf(port.toPath());
                lowest = Long.compareUnsigned(prefix, lowest) < 0 ? prefix : lowest;
            }
        }
        return lowest;
    }

    private static File[] list(File directory) {
        return Objects.requireNonNullElse(directory.listFiles(), new File[0]);
    }

    private static long prefixOf(Path port) {
        try {
            if (!Files.readString(port.resolve("link_layer")).startsWith("InfiniBand")
                    || !Files.readString(port.resolve("state")).strip().endsWith(": ACTIVE")) {
                return ALONE;
            }
            String gid = Files.readString(port.resolve("gids/0"));
            return Long.parseUnsignedLong(gid.substring(0, PREFIX_LENGTH).replace(":", ""), 16);
        } catch (IOException | IndexOutOfBoundsException | NumberFormatException unreadable) {
            return ALONE;
        }
    }

    @Override
    public boolean staysOnHost() {
        return false;
    }
}
