package io.verbena.launcher.daemon;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.TcpTables;
import io.verbena.platform.report.DiagnosisParams;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * Stands between a rank and its debugger. The debugging protocol runs any code and asks for no proof, so the rank's JVM
 * does not listen: it calls this gate, which joins it to the first caller that belongs to the same user.
 *
 * <pre>
 * rank's JVM --&gt; a port of the kernel's choice | gate | mpi_debug_port &lt;-- debugger
 * </pre>
 */
final class DebugGate {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final DaemonContext context;
    private final int job;
    private final int rank;
    private final int port;

    private DebugGate(DaemonContext context, int job, int rank) {
        this.context = context;
        this.job = job;
        this.rank = rank;
        port = context.settings().get(DiagnosisParams.DEBUG_PORT);
    }

    /** Opens a gate for as long as the daemon lives, and returns the option that makes a JVM wait at it. */
    static String open(DaemonContext context, int job, int rank) {
        DebugGate gate = new DebugGate(context, job, rank);
        try {
            ServerSocket inner = new ServerSocket(0, 0, LOOPBACK);
            Threads.start("debug gate", () -> gate.serve(inner));
            return "-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=127.0.0.1:" + inner.getLocalPort();
        } catch (IOException e) {
            throw gate.failure(e);
        }
    }

    /** A rank that is a script may run several JVMs in turn. */
    private void serve(ServerSocket inner) {
        try (inner) {
            while (true) {
                try (Socket jvm = acceptOwner(inner);
                        Socket debugger = awaitDebugger()) {
                    Threads.start("debugger's commands", () -> relay(debugger, jvm));
                    relay(jvm, debugger);
                }
            }
        } catch (IOException e) {
            context.fail(failure(e));
        }
    }

    private Socket awaitDebugger() throws IOException {
        try (ServerSocket outer = new ServerSocket(port, 0, LOOPBACK)) {
            // The line by which IDEs know that a JVM is ready for them.
            byte[] ready =
                    ("Listening for transport dt_socket at address: " + port + "\n").getBytes(StandardCharsets.UTF_8);
            context.send(new RmlMessage.Output(context.setup().id(), job, rank, false, ready));
            return acceptOwner(outer);
        }
    }

    private static Socket acceptOwner(ServerSocket listener) throws IOException {
        while (true) {
            Socket caller = listener.accept();
            if (TcpTables.isOfThisUser(caller)) {
                caller.setTcpNoDelay(true);
                return caller;
            }
            caller.close();
        }
    }

    private static void relay(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // One end has left, which closing tells the other.
        }
    }

    private VerbenaException failure(IOException cause) {
        return new VerbenaException(
                "rank " + rank + " cannot wait for a debugger at port " + port + ": " + cause.getMessage() + ".",
                "Set " + DiagnosisParams.DEBUG_PORT.name() + " to a free port.",
                cause);
    }
}
