package io.verbena.launcher.daemon;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Namespaces;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.wireup.FaultNotice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Accepts the PMI connections of a host's ranks, on a Unix socket in the daemon's session directory. */
final class PmiServer {
    private static final int BACKLOG = 4096;

    private final DaemonContext context;
    private final Path path;
    private final String namespaces = Namespaces.description();
    private final ServerSocketChannel listener;
    private final Map<String, LocalProc> expected = new ConcurrentHashMap<>();

    PmiServer(DaemonContext context) {
        this.context = context;
        path = context.reaper().sessionDirectory().resolve("pmi");
        try {
            listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(path), BACKLOG);
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot listen at " + path + ": " + e.getMessage(),
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a directory on a local file system.",
                    e);
        }
        Threads.start("PMI server", this::accept);
    }

    /** Lets a rank connect, and tells it how through its environment. */
    void expect(LocalProc rank, Map<String, String> environment) {
        String id = rank.job().plan().number() + "." + rank.number();
        expected.put(id, rank);
        environment.put("VERBENA_PMI_SOCKET", path.toString());
        environment.put("VERBENA_PMI_ID", id);
        environment.put(Namespaces.VARIABLE, namespaces);
        environment.put(RankReport.INQUIRY_FILE, inquiries().toString());
    }

    void serve(ByteChannel connection) {
        Threads.start("PMI session", new PmiSession(context, connection, expected)::serve);
    }

    /** A rank reads its socket only for an answer, so it is told through a file. */
    void control(ControlMessage command) {
        try {
            Files.write(inquiries(), new byte[] {command.code()}, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            context.send(
                    new RmlMessage.Warning(context.setup().host(), "the ranks cannot be asked where they are: " + e));
        }
    }

    void tell(FaultNotice notice) {
        try {
            Files.writeString(
                    path.resolveSibling(FaultNotice.FILE),
                    notice.encode() + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            context.fail(new VerbenaException(
                    "the ranks cannot be told of a fault: " + e, "Make room in " + path.getParent() + ".", e));
        }
    }

    private Path inquiries() {
        return path.resolveSibling("inquiries");
    }

    void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept() {
        try {
            while (true) {
                serve(listener.accept());
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                context.fail(new VerbenaException(
                        "a rank's connection cannot be accepted: " + e.getMessage(),
                        "Raise the limit on open files (ulimit -n).",
                        e));
            }
        }
    }
}
