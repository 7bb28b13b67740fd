package io.verbena.launcher.daemon;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Starter;
import io.verbena.mca.Settings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Sends the input to a daemon's PMI session, between a rank's init and its finalize. */
public final class PmiServerFuzzer {
    private static final JobPlan PLAN = new JobPlan(1, List.of(), List.of(new JobPlan.Proc(0, 0, "")), 1, 0);
    private static ServerSocketChannel server;

    private PmiServerFuzzer() {}

    private static void openSockets() throws IOException {
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of("pmi"));
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (server == null) {
            openSockets();
        }
        try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            client.write(new ByteBuffer[] {
                StandardCharsets.US_ASCII.encode("cmd=init pmiid=a\n"),
                ByteBuffer.wrap(input),
                StandardCharsets.US_ASCII.encode("\ncmd=finalize\n")
            });
        }
        RmlMessage.Setup setup = new RmlMessage.Setup(0, "here", Map.of(), "", "", Starter.SHELL, false);
        DaemonContext context = new DaemonContext(setup, Settings.of(Map.of()), null, message -> {
            if (message instanceof RmlMessage.Failure) {
                // The job would end here, so the session need not wait for the rank's exit.
                Thread.currentThread().interrupt();
            }
        });
        LocalProc rank = new LocalJob(context, null, PLAN, List.of()).ranks().getFirst();
        try {
            new PmiSession(context, server.accept(), Map.of("a", rank)).serve();
        } catch (InterruptedException jobEnded) {
            // With a message that says why.
        }
        Thread.interrupted();
    }
}
