package io.verbena.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.VerbenaException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 10                                              | head head head head head head head head head head
            --host a,b:2,a                                      | a a b b
            --host a:* --map-by slot:PE=4                       | a a
            --host localhost,127.0.0.1,HEAD,head.example.org    | head head head head
            --host localhost.localdomain                        | head
            -np 3 --host a:2,b:2                                | a a b
            -np 5 --host a:3,b,c:3 --map-by node                | a b c a c
            -np 4 --host a:2,b:2 --map-by node --rank-by slot   | a a b b
            -np 4 --host a:2,b:2 --rank-by node                 | a b a b
            -np 6 --host a:2,b --oversubscribe                  | a a a a b b
            -np 3 --host a --map-by :OVERSUBSCRIBE              | a a a
            -N 2 --host a:4,b:4                                 | a a b b
            --pernode --host a:4,b:4                            | a b
            --map-by ppr:1:socket --host a:4,b:4                | a a b b
            -np 6 --map-by socket:span --host a:8,b:8           | a a a a b b
            --map-by seq --host b,a,b                           | b a b
            --nolocal --host head,a                             | a
            -np 1 --host b : -np 2 --host a:2                   | b a a
            -np 1 --host a:2,b:2 : -np 3                        | a a b b
            --host head.other.org,head.unknown,n1,n1.2.test     | head.other.org head.unknown n1 n1.2.test
            -np 1 --map-by seq --host b,a,b,c : -np 2 : -np 1   | b a b c
            --host head,a --map-by slot:NOLOCAL                 | a
            --host a:2,b:2 --map-by no                          | a b a b
            --host a:4,b:4 --map-by ppr:1:sock                  | a a b b
            --host a:4,b:4 --map-by socket --rank-by span       | a a b b a a b b
            -np 1 --host +e:1                                   | head
            """)
    void ranksGoToHosts(String flags, String hosts) {
        assertThat(Jobs.hosts(Jobs.map(flags))).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2                                                   | - -
            -np 3 --map-by socket                                   | - - -
            -np 2 --bind-to core                                    | 0,8 1,9
            -np 4 --bind-to core                                    | 0,8 4,12 1,9 5,13
            -np 3 --map-by node --bind-to core                      | 0,8 1,9 2,10
            -np 3 --map-by hwthread --bind-to hwthread              | 0 8 1
            -np 2 --map-by core --bind-to socket                    | 0-3,8-11 0-3,8-11
            -np 2 --map-by numa --bind-to numa                      | 0-3,8-11 4-7,12-15
            -np 3 --map-by socket:PE=2                              | 0-1,8-9 4-5,12-13 2-3,10-11
            -np 3 --map-by slot:PE=2                                | 0-1,8-9 2-3,10-11 4-5,12-13
            -np 2 --map-by slot:PE=2 --use-hwthread-cpus            | 0,8 1,9
            -np 2 --map-by slot:PE=2 --bind-to none                 | - -
            --map-by ppr:2:socket --bind-to core                    | 0,8 1,9 4,12 5,13
            --map-by ppr:2:socket --rank-by socket --bind-to core   | 0,8 4,12 1,9 5,13
            -np 4 --map-by socket --rank-by core --bind-to core     | 0,8 1,9 4,12 5,13
            -np 4 --map-by socket --rank-by socket:fill --bind-to core | 0,8 1,9 4,12 5,13
            -np 2 --cpu-set 2,5                                     | 2,5,10,13 2,5,10,13
            -np 2 --cpu-set 2,5 --bind-to core                      | 2,10 5,13
            -np 2 --cpu-list 5,2 --bind-to cpu-list:ordered         | 5,13 2,10
            -np 2 --cpu-set 1 --bind-to core:overload-allowed       | 1,9 1,9
            -np 2 --cpu-set 1 --bind-to co:overload                 | 1,9 1,9
            -np 2 --map-by sock --bind-to SOCK                      | 0-3,8-11 4-7,12-15
            -np 2 --map-by slot --cpus-per-proc 2                   | 0-1,8-9 2-3,10-11
            -np 2 --map-by slot:PE=2:hwtcpus                        | 0,8 1,9
            -np 2 --map-by pe-list=2,5                              | 2,5,10,13 2,5,10,13
            -np 2 --map-by PE-LIST=5,2:ordered                      | 5,13 2,10
            -np 4 --map-by package --rank-by fill --bind-to core    | 0,8 1,9 4,12 5,13
            """)
    void ranksAreBound(String flags, String cpus) {
        assertThat(Jobs.bindings(Jobs.map(flags))).isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 3 --host a,b                        | 3 ranks were asked for, but 2 slots are free
            -np 9 --nooversubscribe                 | not enough slots
            -N 2 --host a                           | host a is full with 1
            -np 5 --map-by ppr:2:socket             | makes only 4
            -np 9 --bind-to core                    | overload-allowed
            -np 1 --map-by slot:PE=9                | PE=9 asks for more than the 8
            -np 1 --map-by slot:PE=0                | PE must be a number
            --map-by slot:PE=2 --bind-to socket     | conflicts with --bind-to socket
            --map-by sockets                        | "sockets" is not understood
            --map-by ppr:2                          | ppr:N:OBJECT
            --map-by rankfile                       | rankfile:file=FILE
            --map-by core:file=x                    | is not understood
            --host +e:2                             | more than the 1 empty hosts
            --rank-by core:span:fill                | either span or fill
            --bind-to cpu-list                      | needs a list of CPUs
            --cpu-set 8                             | has only 8
            --cpu-set 3-1                           | is not understood
            --host=-oProxyCommand=x                 | is not a host name
            --host a;b                              | is not a host name
            --host a:x                              | the slot count must be a number
            --nolocal                               | leaves the job no host
            --oversubscribe --nooversubscribe       | both allowed and forbidden
            --map-by node : --map-by slot           | applies to the whole job
            -np 2000000000                          | more than 4000000 ranks
            """)
    void mistakesAreExplained(String flags, String message) {
        assertThatThrownBy(() -> Jobs.map(flags))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFlagBeatsItsParameter() {
        Map<String, String> byNode = Map.of("rmaps_base_mapping_policy", "node", "rmaps_base_oversubscribe", "1");
        Function<String, String> hosts =
                flags -> Jobs.hosts(Jobs.placement(flags, Map.of(), byNode).map(host -> Jobs.TWO_SOCKETS));
        assertThat(hosts.apply("-np 4 --host a,b")).isEqualTo("a b a b");
        assertThat(hosts.apply("-np 4 --host a,b --map-by slot")).isEqualTo("a a b b");
    }

    @Test
    void reportsLookLikeOpenMpis() {
        JobMap map = Jobs.map("-np 2 --host a:2 --map-by socket --bind-to core --report-bindings --display-map");
        assertThat(map.bindingReport(7)).isEqualTo("""
                [a:7] MCW rank 0 bound to socket 0[core 0[hwt 0-1]]: [BB/../../..][../../../..]
                [a:7] MCW rank 1 bound to socket 1[core 4[hwt 0-1]]: [../../../..][BB/../../..]
                """);
        assertThat(map.display(1))
                .contains("Data for node: a\tNum slots: 2\tMax slots: 0\tNum procs: 2")
                .contains("Process rank: 1 Bound: socket 1[core 4[hwt 0-1]]:[../../../..][BB/../../..]");
    }

    @Test
    void defaultHeapsFitInMemoryTogether() {
        for (int ranks = 1; ranks <= 256; ranks++) {
            String option = HeapShare.jvmOptions(8L << 30, 50, ranks, List.of()).getFirst();
            assertThat(Long.parseLong(option.substring(option.indexOf('=') + 1)) * ranks)
                    .isBetween(3L << 30, 4L << 30);
        }
        assertThat(HeapShare.jvmOptions(8L << 30, 50, 8, List.of("-XX:MaxRAMPercentage=10")))
                .isEmpty();
    }

    @Test
    void namesOfOneMachineShareItsCpus() {
        JobMap map = Jobs.placement("--host a,b,a-ib --bind-to core")
                .map(_ -> Jobs.TWO_SOCKETS, host -> host.name().charAt(0));
        assertThat(Jobs.hosts(map)).isEqualTo("a a b");
        assertThat(Jobs.bindings(map)).isEqualTo("0,8 4,12 0,8");
    }
}
