package io.verbena.system.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** The two builds of UCX that the tests run on: the system's, and the one that {@code testbed/current-ucx} installs; and UCC. */
public final class UcxBed {
    private static final String HOME = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));

    public static final Path CURRENT =
            Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", HOME + "/.cache"), "verbena-ucx", "lib");

    /** UCC, with a UCX of its own. */
    public static final Path UCC = CURRENT.getParent().resolveSibling("verbena-ucc/lib");

    private UcxBed() {}

    public static void requireUcc() {
        Testbed.require(Files.exists(UCC.resolve("libucc.so.1")), "testbed/current-ucx --ucc has not been run");
    }

    public static void requireSystem() {
        Testbed.requirePrograms("ucx_info");
        Testbed.require(System.getProperty("os.arch").equals("amd64"), "jucx runs on x86-64 only");
    }

    public static void requireCurrent() {
        requireSystem();
        Testbed.require(Files.exists(CURRENT.resolve("libucp.so.0")), "testbed/current-ucx has not been run");
    }
}
