package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Guest;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs a whole kernel of our own: an NFS server with two clients, and Yama. */
class GuestKernelTest {
    @TempDir
    static Path folder;

    @AutoClose
    static Guest guest;

    @BeforeAll
    static void boot() {
        Testbed.requirePrograms("rpc.nfsd", "mount.nfs4");
        guest = new Guest(folder);
    }

    private static Result run(String before, String flags, Class<?> main, String... arguments) throws IOException {
        List<String> words =
                new ArrayList<>(List.of("bash", "-ec", before + " \"$@\"", "bash", Testbed.bin("mpirun"), "-np", "2"));
        words.addAll(flags.isEmpty() ? List.of() : List.of(flags.split(" ")));
        words.add("java");
        words.addAll(Guest.JVM_OPTIONS);
        words.addAll(List.of("-cp", Testbed.ROOT + "/system-tests/target/test-classes", main.getName()));
        words.addAll(List.of(arguments));
        return guest.run(words).assertHealthy();
    }

    @Test
    void noRankReadsStaleDataOnNfs() throws IOException {
        // With nosharecache each mount has a cache of its own, as a host has. The server takes both for one client, so
        // it must not delegate.
        guest.run(List.of("bash", "-ec", """
            echo 0 >/proc/sys/fs/leases-enable
                mkdir /tmp/export /tmp/client0 /tmp/client1
            mount -t tmpfs tmpfs /tmp/export
            mount -t tmpfs tmpfs /var/lib/nfs
            touch /var/lib/nfs/etab; mkdir /var/lib/nfs/v4recovery
            mount -t nfsd nfsd /proc/fs/nfsd
            exportfs -i -o rw,fsid=0,no_root_squash,no_subtree_check 127.0.0.1:/tmp/export
            rpc.mountd -N 3
            rpc.nfsd -N 3 -H 127.0.0.1 --grace-time 10 --lease-time 10
            for n in 0 1; do mount -t nfs4 -o nosharecache,actimeo=600 127.0.0.1:/ /tmp/client$n; done
            """)).assertHealthy();
        assertThat(run("", "--mca io_base_locks 0", NfsReader.class, "/tmp/client")
                        .outLines())
                .as("without locks")
                .noneMatch("0 stale"::equals);
        assertThat(run(
                                "rm /tmp/client0/data; umount /tmp/client1; mount -t nfs4 -o nosharecache,actimeo=600 127.0.0.1:/ /tmp/client1;",
                                "",
                                NfsReader.class,
                                "/tmp/client")
                        .outLines())
                .containsExactly("0 stale", "0 stale");
    }

    @Test
    void singleCopyWorksUnderYama() throws IOException {
        assertThat(run(
                                "echo 1 >/proc/sys/kernel/yama/ptrace_scope; setpriv --bounding-set=-sys_ptrace --inh-caps=-all",
                                "",
                                Sharer.class)
                        .outLines())
                .hasSize(2)
                .allMatch(line -> line.startsWith("right"))
                .contains("right by single copy");
    }
}
