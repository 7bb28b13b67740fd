package io.verbena.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.Launch;
import io.verbena.junit.Launches;
import java.util.ArrayList;
import java.util.List;

/**
 * The table of transports. {@code @MpiTest(launches = EveryTransport.class)} runs a class on every row, or on those that
 * {@code -Dverbena.transports=sm,tcp} names.
 */
public final class EveryTransport implements Launches {
    private static final String CURRENT = "verbena.transport";

    private static List<Launch> table() {
        return List.of(
                row("sm").mca("pml", "ob1").mca("btl", "self,sm"),
                row("tcp").mca("pml", "ob1").mca("btl", "self,tcp"),
                row("mixed").mca("pml", "ob1").mca("btl", "self,sm,tcp").mca("mpi_posed_hosts", "a,a,b,b"),
                row("ucx-sm")
                        .mca("pml", "ucx")
                        .environment("UCX_TLS", "sm,self")
                        .requiring(UcxBed::requireSystem),
                row("ucx-tcp")
                        .mca("pml", "ucx")
                        .environment("UCX_TLS", "tcp,self")
                        .mca("pml_ucx_library_dir", UcxBed.CURRENT.toString())
                        .requiring(UcxBed::requireCurrent));
    }

    /** In a rank, the name of the row that it runs on. */
    public static String current() {
        return System.getProperty(CURRENT, "");
    }

    @Override
    public List<Launch> of(Class<?> testClass) {
        Transports only = testClass.getAnnotation(Transports.class);
        String chosen = System.getProperty("verbena.transports", "");
        List<Launch> rows = new ArrayList<>(table());
        keep(rows, only == null ? List.of() : List.of(only.value()));
        keep(rows, chosen.isEmpty() ? List.of() : List.of(chosen.split(",", -1)));
        return rows;
    }

    private static void keep(List<Launch> rows, List<String> names) {
        assertThat(names)
                .as("transports")
                .isSubsetOf(table().stream().map(Launch::name).toList());
        rows.removeIf(row -> !names.isEmpty() && !names.contains(row.name()));
    }

    private static Launch row(String name) {
        Launch launch = new Launch(name)
                .mpirun(List.of(Testbed.bin("mpirun")))
                .jvmOption("-XX:+UseSerialGC")
                .jvmOption("-D" + CURRENT + "=" + name)
                .jvmOption("-Dverbena.root=" + Testbed.ROOT);
        Testbed.environment().forEach(launch::environment);
        return launch;
    }
}
