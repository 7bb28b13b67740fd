package io.verbena.system.fuzz;

import java.util.List;
import java.util.stream.Stream;

/** A fuzzer, which lies among the tests of its parser's module, and inputs for it to start from. */
record Target(String module, String className, List<String> samples) {
    static final String ONLY = "verbena.fuzz.only";

    private Target(String module, String className, String... samples) {
        this(module, "io.verbena." + className, List.of(samples));
    }

    static List<Target> chosen() {
        return Stream.of(
                        new Target(
                                "system-tests",
                                "system.fuzz.ParameterFuzzer",
                                "\uFEFF# c\r\nbtl = ^tcp,sm # c\r\n/* c */ --mca btl_sm_eager_limit 0x8000 -x A=\"b c\"\n",
                                "btl_tcp_if_include = '10.1.0.0/16,lo'\ncoll_tuned_bcast_algorithm = 3\npml = ob1\nhwloc_base_binding_policy = core",
                                "btl_tcp_if_inclde = lo\nmpi_show_mca_params = all\nrmaps_base_mapping_policy = ppr:2:socket:PE=2\nbtl_tcp_sndbuf = 32K"),
                        new Target(
                                "launcher",
                                "launcher.placement.HostsFuzzer",
                                "ada@a.example slots=2 max_slots=4 port=22 # c\n[::1] cpu = 1\nb\nb\n",
                                "rank 0=a slot=0:0-1;1:*\nrank 1=+n0 slot=1,2\n",
                                "n[01-03,07],r[1-2]g[0-1]\n8(x3),4(x5)"),
                        new Target(
                                "launcher",
                                "launcher.daemon.PmiServerFuzzer",
                                "cmd=put key=a value=b\ncmd=barrier_in\ncmd=get key=a\ncmd=get_appnum\ncmd=warn message=YQ\n",
                                "cmd=ask service=LOOK_UP words=YQ\ncmd=abort exitcode=3 message=YQ\n"),
                        new Target("mpi-runtime", "runtime.wireup.PmiClientFuzzer", """
                        rc=0 rank=0 size=2
                        vallen_max=16
                        kvsname=j
                        appnum=0
                        size=2
                        value=(vector,(0,1,2))
                        rc=0
                        rc=0
                        value=AAFhAAAA.
                        value=AQABawAAAAF4:
                        words=eWVz
                        rc=0
                        """),
                        new Target(
                                "mpi-runtime",
                                "runtime.coll.tuned.RulesFuzzer",
                                "1 # c\n7\n1\n4\n2\n0 1 0 0\n1024 3 2 4096\n"),
                        new Target(
                                "btl-openib",
                                "btl.openib.config.QueuesFuzzer",
                                "P,128,256,192,128,4:S,2048,1024,1008,64,256,16:S,65536,256",
                                "X,128,256:X,65536,256,128,32",
                                "[a]\nvendor_id = 0x2c9,1\nvendor_part_id = 2\nmtu = 2048 # c\nreceive_queues = P,65536,256\n"),
                        new Target(
                                "btl-openib",
                                "btl.openib.FrameFuzzer",
                                "\0".repeat(41),
                                "\2" + "\0".repeat(48),
                                "\3" + "\0".repeat(48)),
                        new Target(
                                "btl-tcp",
                                "btl.tcp.FrameFuzzer",
                                "\1\0\0\0\2" + "\0".repeat(21),
                                "\3\0\0\0\2" + "\0".repeat(21)),
                        new Target(
                                "pml-ob1", "pml.ob1.HeaderFuzzer", "\2\0\0\0\3~\0 \5\0\0\0\2ab", "\4\0\0\0\5\0~~\0\0"),
                        new Target("fabric", "fabric.FabricFuzzer"))
                .filter(target -> target.className.contains(System.getProperty(ONLY, "")))
                .toList();
    }
}
