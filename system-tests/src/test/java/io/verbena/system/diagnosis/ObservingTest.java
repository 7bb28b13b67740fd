package io.verbena.system.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObservingTest {
    @TempDir
    Path folder;

    @Test
    void theProfileHasEveryMessageAndKeepsTextAsText() throws IOException {
        Path page = folder.resolve("job.html");
        Command.mpirun("-np", "3", "--profile", page.toString(), "--mca", "mpi_posed_hosts", "a,a,b")
                .java(Troubled.class, "healthy", "</title><script>@data@$1")
                .run()
                .assertHealthy();
        assertThat(Files.readString(page))
                .contains("{ranks:3,span:1,cells:[[0,1,1,1000],[1,2,1,2000],[2,0,1,3000]]}")
                .containsPattern("<th>sm<.*>1000 B in 1 message")
                .containsPattern("<th>tcp<.*>4.9 KiB in 2 messages")
                .containsPattern("<th>512 B to under 1 KiB<.*>1 message")
                .contains("&lt;/title&gt;&lt;script&gt;@data@$1")
                .containsOnlyOnce("<script")
                .doesNotContain("http", "src=");
    }

    @Test
    void aProfileThatCannotBeWrittenIsRefusedAtOnce() {
        Command.mpirun("--profile", folder + "/missing/job.html", "true").run().assertFailed(1, "cannot be written");
        Command.mpirun("--profile", "Heat.java", "true").run().assertFailed(1, "must end in .html");
    }

    @Test
    void callsAreFlightRecorderEvents() throws IOException {
        Path recording = folder.resolve("rank.jfr");
        Result result = Command.mpirun(
                        "-np", "1", "-x", "JDK_JAVA_OPTIONS=-XX:StartFlightRecording:filename=" + recording)
                .java(Troubled.class, "healthy")
                .run();
        assertThat(result.status()).isZero();
        assertThat(RecordingFile.readAllEvents(recording).stream()
                        .filter(event -> event.getEventType().getName().equals("mpi.Call"))
                        .map(event -> event.getString("call")))
                .containsOnlyOnce("sendRecv", "Finalize");
    }

    @Test
    void onlyTheOwnerOfAJobMayDebugIt() throws IOException {
        Testbed.requireRoot();
        Testbed.requirePrograms("setpriv", "bash");
        int port = freePort();
        String attach = "exec 3<>/dev/tcp/127.0.0.1/" + port
                + " && echo connected && printf JDWP-Handshake >&3; head -c 15 <&3";
        try (Running job = Command.mpirun("-np", "1", "--debug-rank", "0", "--mca", "mpi_debug_port", "" + port)
                .java(Troubled.class, "healthy")
                .start()) {
            job.awaitLines(1, "Listening");
            assertThat(Command.of("setpriv", "--reuid=65534", "bash", "-c", attach)
                            .run()
                            .out())
                    .isEqualTo("connected\n");
            assertThat(Command.of("bash", "-c", attach).run().out()).contains("JDWP-Handshake");
            assertThat(job.await().status()).isZero();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    @Test
    void oneRankWaitsForADebuggerOnLoopback() throws IOException {
        int port = freePort();
        try (Running job = Command.mpirun(
                        "-np", "2", "--debug-rank", "1", "--mca", "mpi_debug_port", "" + port, "--tag-output")
                .java(Troubled.class, "healthy")
                .start()) {
            assertThat(job.awaitLines(1, "Listening").getFirst()).startsWith("[1,1]");
            assertThat(job.err()).contains("rank 1 waits for a debugger at 127.0.0.1:" + port);
            byte[] greeting = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
            try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                debugger.setSoTimeout(60_000);
                debugger.getOutputStream().write(greeting);
                assertThat(debugger.getInputStream().readNBytes(greeting.length))
                        .isEqualTo(greeting);
                // The JVM's first event says that it has started; it runs on once the debugger has left.
                assertThat(debugger.getInputStream().read()).isNotNegative();
            }
            assertThat(job.await().status()).isZero();
        }
        Command.mpirun("-np", "2", "--debug-rank", "2", "true").run().assertFailed(1, "the job has 2 ranks");
    }
}
