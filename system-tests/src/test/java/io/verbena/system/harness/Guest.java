package io.verbena.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** The machine of {@code testbed/rdma-guest}, kept up for many commands. */
public final class Guest implements AutoCloseable {
    static final String SCRIPT = Testbed.ROOT.resolve("testbed/rdma-guest").toString();

    /**
     * An emulated JVM spends most of its life compiling and checking classes, unless it is told not to. One tier of
     * compilation also avoids a rare SIGILL without KVM, at the entry of a method that is being replaced by its next
     * tier: the emulator seems to run the half-written jump.
     */
    public static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:ArchiveRelocationMode=0",
            "-XX:-BytecodeVerificationRemote");

    private static final Duration LIMIT = Duration.ofMinutes(15);

    /** The guest has no standard input, so it looks for numbered scripts in the folder that it shares. */
    private static final String SERVER = """
            for ((n = 1; ; n++)); do
                until [ -e $n.sh ]; do sleep 0.2; done
                bash $n.sh >$n.out 2>$n.err
                echo "ended $n with $?;"
            done
            """;

    private final Path folder;
    private final Running bed;
    private int scripts;

    /** Boots it with four Soft-RoCE devices. It may write to this folder alone. */
    public Guest(Path folder) {
        this(folder, "rxe0 rxe1 rxe2 rxe3");
    }

    /** The same with these devices, of which one whose name starts with siw is iWARP. */
    public Guest(Path folder, String devices) {
        require();
        this.folder = folder;
        bed = Command.of(SCRIPT, "bash", "-c", SERVER)
                .env("RDMA_GUEST_TIMEOUT", "3600")
                .env("RDMA_GUEST_DEVICES", devices)
                .in(folder)
                .limit(LIMIT)
                .start();
    }

    static void require() {
        Testbed.require(System.getProperty("os.arch").equals("amd64"), "the RDMA guest needs an x86-64 host");
        Testbed.requirePrograms(
                "qemu-system-x86_64", "busybox", "cpio", "depmod", "rdma", "apt-get", "gcc", "make", "xz");
        Testbed.require(Files.exists(Path.of("/etc/libibverbs.d/rxe.driver")), "ibverbs-providers is not installed");
    }

    /** Requires the guest and fetches its kernel, after which it can boot where there is no network. */
    public static void prepare() {
        require();
        Command.of(SCRIPT, "--prepare").limit(LIMIT).run().assertFailed(0);
    }

    /** Runs a command to its end, as the guest's root. */
    public Result run(List<String> words) throws IOException {
        int number = ++scripts;
        String script = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        Files.move(Files.writeString(folder.resolve("draft"), script), folder.resolve(number + ".sh"));
        String end = bed.awaitLines(number, ";").getLast();
        return new Result(
                Integer.parseInt(end.replaceAll(".* |;", "")),
                Files.readString(folder.resolve(number + ".out")),
                Files.readString(folder.resolve(number + ".err")));
    }

    @Override
    public void close() {
        bed.close();
    }
}
