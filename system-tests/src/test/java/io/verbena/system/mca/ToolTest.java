package io.verbena.system.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.system.harness.Command;
import java.util.ArrayList;
import java.util.List;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.tool.Category;
import mpi.tool.ControlVariable;
import mpi.tool.Event;
import mpi.tool.EventSource;
import mpi.tool.EventType;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;

/** MPI_T from before Init to after Finalize, which needs a program of its own. */
class ToolTest {
    @Test
    void variablesWorkThroughTheLifeOfAJob() {
        assertThat(Command.mpirun("-np", "2", "--mca", "btl", "self,sm")
                        .with(
                                "--mca",
                                "mpi_event_queue_size",
                                "8",
                                "--mca",
                                "pml_ob1_unexpected_size",
                                "16k",
                                "--mca",
                                "pml_ob1_unexpected_peer_size",
                                "16k")
                        .java(Program.class)
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactly("done", "done");
    }

    public static final class Program {
        private Program() {}

        public static void main(String[] args) throws MPIException {
            beforeInit();
            MPI.Init(args);
            PerformanceVariable unexpected = Tool.performanceVariable("pml_ob1_unexpected_msgq_length");
            counters(unexpected);
            afterInit();
            callEvents();
            arrivalEvents();
            MPI.Finalize();
            assertThatThrownBy(unexpected::read).hasMessageContaining("after Finalize");
            System.out.println("done");
        }

        private static void beforeInit() throws MPIException {
            assertThat(Tool.controlVariables())
                    .extracting(ControlVariable::name)
                    .contains("btl", "btl_sm_eager_limit")
                    .noneMatch(name -> name.startsWith("btl_tcp"));
            assertThatThrownBy(() -> Tool.controlVariable("btl_tcp_eager_limit"))
                    .hasMessageContaining("excluded");
            assertThatThrownBy(() -> Tool.controlVariable("btl_sm_eagr_limit"))
                    .hasMessageContaining("btl_sm_eager_limit");
            assertThatThrownBy(
                            () -> Tool.controlVariable("mca_base_param_files").write("x"))
                    .hasMessageContaining("read-only");
            assertThat(Tool.performanceVariables()).isEmpty();

            ControlVariable btl = Tool.controlVariable("btl");
            assertThatThrownBy(() -> btl.write("pigeon"))
                    .isInstanceOf(MPIException.class)
                    .hasMessageContaining("pigeon");
            assertThat(btl.read() + " from " + btl.source()).isEqualTo("self,sm from command line");

            ControlVariable limit = Tool.controlVariable("btl_vader_eager_limit");
            limit.write(100);
            limit.write("1k");
            assertThatThrownBy(() -> limit.write("lots")).hasMessageContaining("a size");
            assertThat(limit.readLong() + " from " + limit.source()).isEqualTo("1024 from API");
        }

        private static void counters(PerformanceVariable unexpected) throws MPIException {
            Comm world = MPI.COMM_WORLD;
            if (world.getRank() == 0) {
                PerformanceVariable bytes = Tool.performanceVariable("btl_sm_bytes_sent");
                PerformanceVariable messages = Tool.performanceVariable("btl_sm_messages_sent");
                world.send(new byte[1000], 1000, MPI.BYTE, 1, 1);
                Request overTheLimit = world.iSend(new byte[2000], 2000, MPI.BYTE, 1, 2);
                assertThat(overTheLimit.test())
                        .as("the written eager limit is in force")
                        .isFalse();
                world.send(new byte[0], 0, MPI.BYTE, 1, 3);
                overTheLimit.waitFor();
                assertThat(List.of(bytes.read(0), bytes.read(1), bytes.read(), messages.read(1)))
                        .containsExactly(0L, 3000L, 3000L, 3L);
                assertThatThrownBy(() -> bytes.read(2)).hasMessageContaining("0 to 1");
                world.recv(new byte[0], 0, MPI.BYTE, 1, 4);
            } else {
                world.recv(new byte[0], 0, MPI.BYTE, 0, 3);
                assertThat(unexpected.read()).isEqualTo(2);
                world.recv(new byte[1000], 1000, MPI.BYTE, 0, 1);
                world.recv(new byte[2000], 2000, MPI.BYTE, 0, 2);
                assertThat(unexpected.read()).isZero();
                world.send(new byte[0], 0, MPI.BYTE, 0, 4);
            }
        }

        private static void callEvents() throws MPIException {
            assertThatThrownBy(() -> Tool.eventType("mpi_cal")).hasMessageContaining("mpi_call");
            assertThat(Tool.category("pml_ob1").eventTypes())
                    .extracting(EventType::name)
                    .contains("pml_ob1_unexpected_message");
            EventSource clock = Tool.eventSources().getFirst();
            List<Event> events = new ArrayList<>();
            long start = clock.timestamp();
            try (var _ = Tool.eventType("mpi_call").register(event -> {
                        events.add(event);
                        // A callback's own calls raise no such events.
                        assertThatCode(MPI.COMM_SELF::barrier).doesNotThrowAnyException();
                    });
                    var _ = Tool.eventType("mpi_comm_created").register(events::add);
                    var _ = Tool.eventType("mpi_comm_freed").register(events::add)) {
                MPI.COMM_WORLD.split(0, 0).disconnect();
            }
            MPI.COMM_WORLD.dup().free();
            assertThat(events)
                    .extracting(event -> event.type() + " "
                            + event.read(event.type().name().equals("mpi_call") ? "function" : "size"))
                    .containsExactly("mpi_comm_created 2", "mpi_call split", "mpi_comm_freed 2", "mpi_call disconnect");
            assertThat(events.get(0).read("id")).isEqualTo(events.get(2).read("id"));
            assertThat(events.get(1).read("caller")).asString().contains("callEvents(ToolTest.java:");
            assertThat(events.stream().map(Event::timestamp).toList())
                    .isSorted()
                    .allSatisfy(time -> assertThat(time).isBetween(start, clock.timestamp()));
        }

        /** Rank 1 is in one call while twenty messages arrive, which pass the limits of the queue and of their memory. */
        private static void arrivalEvents() throws MPIException {
            Comm world = MPI.COMM_WORLD;
            byte[] data = new byte[1000];
            if (world.getRank() == 0) {
                Request[] sends = new Request[40];
                for (int tag = 0; tag < sends.length; tag++) {
                    if (tag % 20 == 0) {
                        world.recv(data, 0, MPI.BYTE, 1, 0);
                    }
                    sends[tag] = world.iSend(data, data.length, MPI.BYTE, 1, tag);
                    if (tag % 20 == 19) {
                        world.send(data, 0, MPI.BYTE, 1, 100);
                    }
                }
                Request.waitAll(sends);
                return;
            }
            List<Event> events = new ArrayList<>();
            long[] dropped = {0};
            for (String name : List.of("pml_ob1_sender_throttled", "pml_ob1_unexpected_message")) {
                try (var _ = Tool.eventType(name).register(events::add, count -> dropped[0] += count)) {
                    world.sendRecv(data, 0, MPI.BYTE, 0, 0, new byte[0], 0, MPI.BYTE, 0, 100);
                }
                for (int i = 0; i < 20; i++) {
                    world.recv(data, data.length, MPI.BYTE, 0, MPI.ANY_TAG);
                }
            }
            assertThat(events.removeFirst().read("peer")).isEqualTo(0L);
            assertThat(events)
                    .extracting(event -> event.values().subList(1, 4))
                    .hasSize(8)
                    .startsWith(List.of(0L, 20L, 1000L), List.of(0L, 21L, 1000L));
            assertThat(dropped[0]).isEqualTo(12);
        }

        private static void afterInit() throws MPIException {
            assertThatThrownBy(() -> Tool.controlVariable("btl_sm_eager_limit").write("2k"))
                    .hasMessageContaining("before Init");
            assertThat(Tool.controlVariable("coll_tuned_use_dynamic_rules").isWritable())
                    .isTrue();
            assertThat(Tool.category("btl").subcategories())
                    .extracting(Category::name)
                    .containsExactly("btl_self", "btl_sm");
            assertThat(Tool.category("btl_sm").performanceVariables())
                    .extracting(PerformanceVariable::name)
                    .contains("btl_sm_bytes_received");
        }
    }
}
