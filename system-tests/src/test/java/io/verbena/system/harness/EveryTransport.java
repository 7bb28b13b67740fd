package io.verbena.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.Launch;
import io.verbena.junit.Launches;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The table of transports. {@code @MpiTest(launches = EveryTransport.class)} runs a class on every row, or on those that
 * {@code -Dverbena.transports=sm,tcp} names.
 */
public final class EveryTransport implements Launches {
    private static final String CURRENT = "verbena.transport";

    static {
        GuestCache.putJarsFirst();
    }

    private static List<Launch> table() {
        return List.of(
                row("sm").mca("pml", "ob1").mca("btl", "self,sm"),
                row("tcp").mca("pml", "ob1").mca("btl", "self,tcp"),
                quickRow("mixed").mca("pml", "ob1").mca("btl", "self,sm,tcp").mca("mpi_posed_hosts", "a,a,b,b"),
                quickRow("ucx-sm")
                        .mca("pml", "ucx")
                        .environment("UCX_TLS", "sm,self")
                        .requiring(UcxBed::requireSystem),
                quickRow("ucx-tcp")
                        .mca("pml", "ucx")
                        .environment("UCX_TLS", "tcp,self")
                        .mca("pml_ucx_library_dir", UcxBed.CURRENT.toString())
                        .requiring(UcxBed::requireCurrent));
    }

    /** Real verbs, for the classes that are marked {@link AlsoInGuest} or name these rows. */
    private static List<Launch> guestTable() {
        return List.of(
                inGuest("openib").mca("pml", "ob1").mca("btl", "self,openib").mca("btl_openib_if_include", "rxe0,rxe1"),
                inGuest("openib-iwarp")
                        .mca("pml", "ob1")
                        .mca("btl", "self,openib")
                        .environment("RDMA_GUEST_DEVICES", "siw0"),
                inGuest("ucx-verbs")
                        .mca("pml", "ucx")
                        .environment("UCX_TLS", "rc_verbs,ud_verbs,self")
                        .environment("UCX_NET_DEVICES", "rxe0:1")
                        .environment("UCX_UD_ETH_DGID_CHECK", "n")
                        .requiring(() -> {
                            requireGuest();
                            UcxBed.requireSystem();
                        }));
    }

    /** For the classes that name it. UCX keeps its single copy, and so puts and gets, only for peers that it does not watch. */
    private static Launch ucxRma() {
        return quickRow("ucx-rma")
                .mca("pml", "ucx")
                .mca("mpi_posed_hosts", "a,a,b,b")
                .mca("pml_ucx_detect_peer_failure", "0")
                .mca("mpi_leave_pinned", "1")
                .environment("UCX_TLS", "sm,self")
                .mca("pml_ucx_library_dir", UcxBed.CURRENT.toString())
                .requiring(UcxBed::requireCurrent);
    }

    /** For the classes that are marked {@link AlsoOnUcc} or name this row. */
    private static Launch uccRow() {
        return quickRow("ucc")
                .mca("pml", "ob1")
                .mca("btl", "self,sm")
                .mca("coll_ucc_enable", "1")
                .mca("coll_ucc_library_dir", UcxBed.UCC.toString())
                .requiring(UcxBed::requireUcc);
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
        if (only != null || !chosen.isEmpty() || testClass.isAnnotationPresent(AlsoInGuest.class)) {
            rows.addAll(guestTable());
        }
        if (only != null || !chosen.isEmpty()) {
            rows.add(ucxRma());
        }
        if (only != null || !chosen.isEmpty() || testClass.isAnnotationPresent(AlsoOnUcc.class)) {
            rows.add(uccRow());
        }
        keep(rows, only == null ? List.of() : List.of(only.value()));
        keep(rows, chosen.isEmpty() ? List.of() : List.of(chosen.split(",", -1)));
        return rows;
    }

    private static void keep(List<Launch> rows, List<String> names) {
        assertThat(names)
                .as("transports")
                .isSubsetOf(Stream.of(table(), guestTable(), List.of(ucxRma(), uccRow()))
                        .flatMap(List::stream)
                        .map(Launch::name)
                        .toList());
        rows.removeIf(row -> !names.isEmpty() && !names.contains(row.name()));
    }

    /** The job stays up for the next class, so its helper threads are slowed: an emulated wake-up is dear. */
    private static Launch inGuest(String name) {
        Launch launch = row(name)
                .mpirun(List.of(Guest.SCRIPT, Testbed.bin("mpirun")))
                .environment("RDMA_GUEST_TIMEOUT", "7200")
                .environment("RDMA_GUEST_MEM", "3G")
                .mca("mpi_helper_interval_us", "100000")
                .requiring(EveryTransport::requireGuest)
                .slowerBy(10)
                .threadMultiple()
                .sharedBetweenClasses();
        Guest.JVM_OPTIONS.forEach(launch::jvmOption);
        GuestCache.JVM_OPTIONS.forEach(launch::jvmOption);
        return launch.jvmOption("-XX:AOTMode=on").jvmOption("-XX:AOTCache=" + GuestCache.FILE);
    }

    private static void requireGuest() {
        Guest.require();
        GuestCache.make();
    }

    /** Without the optimizing compiler, which takes more of a short job's time than it gives back. */
    private static Launch quickRow(String name) {
        return row(name).jvmOption("-XX:TieredStopAtLevel=1");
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
