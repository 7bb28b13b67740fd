package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application that is a module, and a transport that is one. */
class ModularProgramTest {
    @TempDir
    static Path directory;

    @BeforeAll
    static void compile() throws IOException {
        Files.createDirectories(directory.resolve("app/pkg"));
        Files.writeString(directory.resolve("app/module-info.java"), "module app { requires io.verbena.mpi; }");
        Files.writeString(directory.resolve("app/pkg/Main.java"), """
                package pkg;
                import mpi.*;
                public class Main {
                    public static void main(String[] a) throws Exception {
                        MPI.Init(a);
                        Intracomm world = MPI.COMM_WORLD;
                        int[] sum = new int[1 << 18];
                        sum[0] = 1;
                        world.allReduce(sum, sum.length, MPI.INT, MPI.SUM);
                        if (a.length > 0) {
                            world.spawn("java", new String[] {"-m", "app/pkg.Main"}, 1, MPI.INFO_NULL, 0, null).disconnect();
                        } else if (!Intercomm.getParent().isNull()) {
                            Intercomm.getParent().disconnect();
                        }
                        Module platform = ModuleLayer.boot().findModule("io.verbena.platform").orElseThrow();
                        boolean raw = Object.class.getModule().isExported("jdk.internal.misc", platform);
                        System.out.println(sum[0] + " in " + MPI.class.getModule() + (raw ? " with raw memory" : ""));
                        MPI.Finalize();
                    }
                }
                """);
        mpijavac("-Xlint:all,-missing-explicit-ctor", "-d", "mods/app", "app/module-info.java", "app/pkg/Main.java")
                .assertHealthy();
    }

    private static Result mpijavac(String... arguments) {
        return Command.bin("mpijavac", arguments).in(directory).run();
    }

    private static Result mpirun(String line) {
        return Command.mpirun(line.split(" ", -1)).in(directory).run().assertHealthy();
    }

    private static String line(int ranks) {
        return ranks + " in module io.verbena.mpi with raw memory";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca btl self,sm                                | btl self,sm
            --mca btl self,tcp                               | btl self,tcp
            --mca pml ucx -x UCX_TLS=self,sm --mca pml_ucx_tls any | pml ucx
            """)
    void runsWithoutAWarningOnEveryTransport(String flags, String transport) {
        if (transport.contains("ucx")) {
            UcxBed.requireSystem();
        }
        Result result = mpirun("-np 2 --report-transports " + flags + " java -p mods -m app/pkg.Main");
        assertThat(result.out()).contains(transport);
        assertThat(result.outLines()).filteredOn(line(2)::equals).hasSize(2);
    }

    @Test
    void runsAloneFromItsCacheAndOnTheFastPath() {
        Result result = Command.bin("mpijava", "-Xlog:class+load", "--module-path", "mods", "--module", "app/pkg.Main")
                .in(directory)
                .run()
                .assertHealthy();
        assertThat(result.outLines())
                .contains(line(1))
                .anyMatch(line -> line.endsWith(" mpi.MPI source: shared objects file"))
                // Without the JDK's internals, native calls would go through its linker.
                .noneMatch(line -> line.contains(".DowncallLinker "));
    }

    @Test
    void isPreloadedAndSpawnsItself() {
        assertThat(mpirun("-np 1 --preload-classes --set-cwd-to-session-dir java -p mods -m app/pkg.Main spawn")
                        .outLines())
                .containsExactly(line(1), line(1));
    }

    @Test
    void seesNoInternals() throws IOException {
        Files.createDirectories(directory.resolve("nosy/nosy"));
        Files.writeString(directory.resolve("nosy/module-info.java"), "module nosy { requires io.verbena.spi; }");
        Files.writeString(
                directory.resolve("nosy/nosy/A.java"),
                "package nosy; class A { io.verbena.platform.memory.RawMemory raw; }");
        mpijavac("-d", "nosy/out", "nosy/module-info.java", "nosy/nosy/A.java")
                .assertFailed(1, "io.verbena.platform.memory is not visible");
    }

    @Test
    void aTransportCanBeAModule() throws IOException {
        Path example = Testbed.ROOT.resolve("examples/mailbox-btl");
        Files.createDirectories(directory.resolve("mailbox"));
        Files.writeString(directory.resolve("mailbox/module-info.java"), """
                module mailbox {
                    requires io.verbena.spi;
                    provides io.verbena.spi.btl.BtlComponent with org.example.mailbox.MailboxComponent;
                }
                """);
        mpijavac(
                        "-d",
                        "more/mailbox",
                        "mailbox/module-info.java",
                        example + "/MailboxBtl.java",
                        example + "/MailboxComponent.java")
                .assertHealthy();
        Command.of("cp", "-r", example + "/META-INF", "more/mailbox")
                .in(directory)
                .run()
                .assertHealthy();
        assertThat(mpirun("-np 2 --mca btl self,mailbox --mca btl_mailbox_folder mailbox --report-transports"
                                + " java -p mods:more -m app/pkg.Main")
                        .out())
                .contains("btl self,mailbox", line(2));
    }
}
