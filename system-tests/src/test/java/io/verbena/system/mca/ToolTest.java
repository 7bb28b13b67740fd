package io.verbena.system.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.system.harness.Command;
import java.util.List;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.tool.Category;
import mpi.tool.ControlVariable;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;

/** MPI_T from before Init to after Finalize, which needs a program of its own. */
class ToolTest {
    @Test
    void variablesWorkThroughTheLifeOfAJob() {
        assertThat(Command.mpirun("-np", "2", "--mca", "btl", "self,sm")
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
