package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guards the speed of a job's first messages, by counting what the JVM has to do for them. */
class ColdPathTest {
    private static final Pattern METHOD = Pattern.compile("\\S+::\\S+");

    /** With no inlining, every method that is entered often is compiled by itself, and so can be counted. */
    private static final String[] EACH_BY_ITSELF = {"-XX:TieredStopAtLevel=1", "-XX:-Inline", "-Xbatch", "-Xshare:auto"
    };

    @TempDir
    Path folder;

    /** Loaded where the counting starts. */
    static final class Start {}

    /** Loaded where it ends. */
    static final class End {}

    /** Arguments: "ping-pong" or "mixed", and the steps. */
    public static final class Program {
        public static void main(String[] arguments) throws MPIException {
            MPI.Init(arguments);
            Intracomm world = MPI.COMM_WORLD;
            boolean mixed = arguments[0].equals("mixed");
            int steps = Integer.parseInt(arguments[1]);
            int peer = 1 - world.getRank();
            DoubleBuffer out = MPI.newDoubleBuffer(256);
            DoubleBuffer in = MPI.newDoubleBuffer(256);
            Datatype column = Datatype.createVector(8, 1, 16, MPI.DOUBLE);
            column.commit();
            Prequest[] columns = {world.recvInit(in, 1, column, peer, 2), world.sendInit(out, 1, column, peer, 2)};
            // Connecting is not counted.
            world.sendRecv(out, 1, MPI.DOUBLE, peer, 0, in, 1, MPI.DOUBLE, peer, 0);
            Object marker = new Start();
            for (int step = 0; step < steps; step++) {
                out.put(0, step);
                if (peer == 1) {
                    world.send(out, 8, MPI.DOUBLE, peer, 0);
                }
                world.recv(in, 8, MPI.DOUBLE, MPI.ANY_SOURCE, 0);
                if (peer == 0) {
                    world.send(out, 8, MPI.DOUBLE, peer, 0);
                }
                if (mixed) {
                    int[] sum = {step};
                    Request.waitAll(new Request[] {
                        world.iRecv(MPI.slice(in, 8), 32, MPI.DOUBLE, peer, 1),
                        world.iSend(MPI.slice(out, 0), 32, MPI.DOUBLE, peer, 1)
                    });
                    Prequest.startAll(columns);
                    Request.waitAll(columns);
                    world.allReduce(sum, 1, MPI.INT, MPI.SUM);
                    world.barrier();
                    if (sum[0] != 2 * step || in.get(8) != step) {
                        world.abort(3);
                    }
                }
                if (in.get(0) != step) {
                    world.abort(3);
                }
            }
            if (marker.equals(new End())) {
                world.abort(4);
            }
            MPI.Finalize();
        }
    }

    /** Repeats short collectives. */
    public static final class Repeater {
        public static void main(String[] arguments) throws MPIException {
            MPI.Init(arguments);
            Intracomm world = MPI.COMM_WORLD;
            Object marker = new Start();
            for (int step = 0; step < 600; step++) {
                int[] value = {step};
                world.bcast(value, 1, MPI.INT, step % world.getSize());
                world.allReduce(value, 1, MPI.INT, MPI.SUM);
                world.barrier();
                if (value[0] != step * world.getSize()) {
                    world.abort(3);
                }
            }
            if (marker.equals(new End())) {
                world.abort(4);
            }
            MPI.Finalize();
        }
    }

    /** Arguments: its own log of compilations, and methods. It makes no call but Init until those are in the log. */
    public static final class Idler {
        public static void main(String[] arguments) throws MPIException, IOException, InterruptedException {
            MPI.Init(arguments);
            List<String> missing = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
            for (int tries = 0; tries < 300 && !missing.isEmpty() && MPI.COMM_WORLD.getRank() == 0; tries++) {
                Thread.sleep(100);
                String log = Files.readString(Path.of(arguments[0]));
                missing.removeIf(method -> log.contains(method + " "));
            }
            if (MPI.COMM_WORLD.getRank() == 0) {
                System.out.println(missing);
            }
            MPI.Finalize();
        }
    }

    private static Command mpirun(String transport) {
        if (transport.equals("ucx")) {
            UcxBed.requireSystem();
        }
        return (transport.equals("ucx")
                        ? Command.mpirun("--mca", "pml", "ucx").env("UCX_TLS", "sm,self")
                        : Command.mpirun("--mca", "pml", "ob1", "--mca", "btl", "self," + transport))
                .with("--oversubscribe");
    }

    private List<String> logOf(Command command, String program, int steps, String... jvmOptions) throws IOException {
        return logOf(command, 2, List.of(Program.class.getName(), program, Integer.toString(steps)), jvmOptions);
    }

    /** Rank 0's log of classes and compilations, between the markers. */
    private List<String> logOf(Command command, int ranks, List<String> main, String... jvmOptions) throws IOException {
        Path log = folder.resolve("rank0.log");
        String[] rest = Stream.concat(Stream.of("-cp", System.getProperty("java.class.path")), main.stream())
                .toArray(String[]::new);
        command.with("-np", "1", "java", "-Xlog:class+load,jit+compilation=debug:file=" + log + ":tags")
                .with(jvmOptions)
                .with(rest)
                .with(":", "-np", Integer.toString(ranks - 1), "java")
                .with(rest)
                .run()
                .assertHealthy();
        List<String> lines = Files.readAllLines(log).stream()
                .dropWhile(line -> !line.contains(Start.class.getName()))
                .takeWhile(line -> !line.contains(End.class.getName()))
                .toList();
        assertThat(lines).isNotEmpty();
        return lines;
    }

    private static List<String> methodsIn(List<String> log) {
        return log.stream()
                .filter(line -> line.startsWith("[jit") && !line.contains("made not entrant"))
                .flatMap(line -> METHOD.matcher(line).results())
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    @Test
    void theMessagePathIsCompiledBeforeItsFirstUse() {
        Path log = folder.resolve("rank0.log");
        String[] program = {"-cp", System.getProperty("java.class.path"), Idler.class.getName()};
        Result result = mpirun("sm")
                .with("-np", "1", "java", "-Xlog:jit+compilation=debug:file=" + log)
                .with(program)
                .with(log.toString(), "Comm::sendStandard", "Comm::receive", "Comm::sendRecv", "Request::complete")
                .with("PointToPoint::startSend", "PointToPoint::startReceive", "MemoryCache::plain")
                .with("Ob1RecvRequest::accept", "SmRingReader::drain", "ProgressEngine::spin")
                .with(":", "-np", "1", "java")
                .with(program)
                .with(log.toString())
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactly("[]");
    }

    /** What is left are the native calls' own handles, which no cache can hold. */
    @Test
    void aRankGeneratesFewClassesAsItStarts() throws IOException {
        logOf(mpirun("sm"), "mixed", 20);
        assertThat(Files.readAllLines(folder.resolve("rank0.log")))
                .filteredOn(line -> line.contains("LambdaForm$") && line.contains("__JVM_LookupDefineClass__"))
                .hasSizeBetween(1, 6);
    }

    @ParameterizedTest
    @CsvSource({"sm, 0", "tcp, 0", "ucx, 1"})
    void aProgramsFirstMessagesGenerateAlmostNoClass(String transport, int most) throws IOException {
        // The JDK makes one for UCX's first callback.
        assertThat(logOf(mpirun(transport), "mixed", 1000))
                .filteredOn(line -> line.startsWith("[class,load")
                        && line.contains("/0x")
                        && line.contains("source:")
                        && !line.contains("shared objects file"))
                .hasSizeLessThanOrEqualTo(most);
    }

    @ParameterizedTest
    @CsvSource({"sm, 150", "tcp, 170", "ucx, 150"})
    void aShortSendAndReceiveEnterFewMethods(String transport, int most) throws IOException {
        // A wait that only spins, and never meets the helper thread, enters the same methods however busy the machine
        // is.
        Command spinning = mpirun(transport)
                .with(
                        "--mca",
                        "mpi_wait_spin_us",
                        "1000000",
                        "--mca",
                        "mpi_wait_spin_polls",
                        "1g",
                        "--mca",
                        "mpi_yield_when_idle",
                        "0",
                        "--mca",
                        "mpi_helper_interval_us",
                        "1000000");
        assertThat(methodsIn(logOf(spinning, "ping-pong", 600, EACH_BY_ITSELF))).hasSizeBetween(40, most);
    }

    @Test
    void shortCollectivesThroughAHierarchyArePlannedOnce() throws IOException {
        Command twoHosts = mpirun("sm,tcp").with("--mca", "mpi_posed_hosts", "a,a,b,b");
        assertThat(methodsIn(logOf(twoHosts, 4, List.of(Repeater.class.getName()), EACH_BY_ITSELF)))
                .anyMatch(method -> method.endsWith("ScheduleReplay::run"))
                .anyMatch(method -> method.contains(".coll.bcol."))
                .noneMatch(method -> method.endsWith("ShortCollectives::describe"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ucx"})
    void theCacheKeepsTheMessagePathFromBeingProfiledAndOptimisedAtOnce(String transport) throws IOException {
        List<String> profiled = methodsIn(logOf(mpirun(transport), "ping-pong", 5000).stream()
                .filter(line -> line.matches(".*\\s3\\s+(mpi|io\\.verbena)\\..*"))
                .toList());
        assertThat(profiled)
                .noneMatch(method -> method.matches(".*(Comm::receive|PointToPoint::start.*|::sendNow)"))
                .hasSizeBetween(1, 25);
    }

    /** Behind {@code env}, mpirun does not know that the program is a JVM, and gives it no options. */
    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ucx"})
    void plainJavaWithoutTheLaunchersOptionsStillWorks(String transport) {
        assertThat(mpirun(transport)
                        .with(
                                "-np",
                                "2",
                                "env",
                                System.getProperty("java.home") + "/bin/java",
                                "-cp",
                                System.getProperty("java.class.path") + ":" + Testbed.ROOT + "/dist/target/lib/*",
                                Program.class.getName(),
                                "mixed",
                                "300")
                        .run()
                        .status())
                .isZero();
    }
}
