package io.verbena.launcher.daemon;

import io.verbena.launcher.link.Threads;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.platform.net.SecretProof;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The link of a daemon whose scheduler gives it no standard input. Its parent listens on TCP until the daemon has called,
 * and each end proves a secret. Addresses and secret are in a ticket, a file that only the user can read, so a command
 * line shows only its name.
 */
final class CallBack {
    private static final int NONCE_BYTES = 16;
    private static final int PATIENCE_MILLIS = 10_000;
    private static final byte DAEMON = 1;
    private static final byte PARENT = 2;

    /** NFS may take a moment to show a new file on another host. */
    private static final int TICKET_TRIES = 120;

    private final byte[] secret = LocalHost.randomBytes(SecretProof.BYTES);
    private final List<ServerSocket> listeners = new ArrayList<>();
    private final CompletableFuture<Socket> caller = new CompletableFuture<>();
    private final Path ticket;

    /** Starts to listen, on the interfaces that the job may use. */
    CallBack(DaemonContext context) {
        String chosen = context.settings().get(LaunchParams.TICKET_DIRECTORY);
        Path directory = Path.of(
                        chosen.isEmpty()
                                ? System.getenv().getOrDefault("HOME", System.getProperty("user.home"))
                                : chosen)
                .toAbsolutePath();
        ticket = directory.resolve(".verbena-ticket-" + HexFormat.of().formatHex(LocalHost.randomBytes(Long.BYTES)));
        StringBuilder text = new StringBuilder(HexFormat.of().formatHex(secret));
        try {
            for (LocalAddress own : InterfaceFilter.of(context.settings()).usable(LocalAddress.ofThisHost())) {
                ServerSocket listener = new ServerSocket(0, 0, own.address());
                listeners.add(listener);
                text.append('\n')
                        .append(listener.getLocalPort())
                        .append(' ')
                        .append(InetAddress.getByAddress(own.address().getAddress())
                                .getHostAddress());
                Threads.start("call-back", () -> accept(listener));
            }
            Files.writeString(
                    Files.createFile(
                            ticket, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                    text);
            context.reaper().removeAtEnd(ticket);
        } catch (IOException e) {
            close();
            throw new VerbenaException(
                    "a daemon cannot be told how to call back: " + e,
                    "Set " + LaunchParams.TICKET_DIRECTORY
                            + " to a directory that you can write and all hosts can read.",
                    e);
        }
    }

    Path ticket() {
        return ticket;
    }

    /** Waits for the daemon. Returns null after {@link #close}. */
    @Nullable
    Socket await() {
        try {
            return caller.join();
        } catch (CancellationException closed) {
            return null;
        } finally {
            close();
        }
    }

    /** Stops listening, and removes the ticket. */
    void close() {
        caller.cancel(false);
        try {
            Files.deleteIfExists(ticket);
            for (ServerSocket listener : listeners) {
                listener.close();
            }
        } catch (IOException e) {
            // The reaper tries again.
        }
    }

    private void accept(ServerSocket listener) {
        try {
            while (true) {
                Socket socket = listener.accept();
                Threads.start("caller", () -> admit(socket));
            }
        } catch (IOException closed) {
            // The daemon has called, or never will.
        }
    }

    private void admit(Socket socket) {
        if (!prove(socket, secret, PARENT, DAEMON) || !caller.complete(socket)) {
            closeQuietly(socket);
        }
    }

    /** The daemon's side. */
    static Socket call(Path ticket) throws IOException, InterruptedException {
        for (int tries = 1; !Files.exists(ticket) && tries < TICKET_TRIES; tries++) {
            Thread.sleep(Duration.ofMillis(250));
        }
        if (!Files.isReadable(ticket)) {
            throw new IOException("this host cannot read " + ticket + "; set " + LaunchParams.TICKET_DIRECTORY
                    + " to a directory that all hosts share");
        }
        List<String> lines = Files.readAllLines(ticket);
        List<String> addresses = lines.subList(1, lines.size());
        for (String line : addresses) {
            String[] words = line.split(" ", -1);
            Socket socket = new Socket();
            try {
                socket.connect(
                        new InetSocketAddress(InetAddress.ofLiteral(words[1]), Integer.parseInt(words[0])),
                        PATIENCE_MILLIS);
                if (prove(socket, HexFormat.of().parseHex(lines.getFirst()), DAEMON, PARENT)) {
                    return socket;
                }
            } catch (IOException unreachable) {
                // Another address may do.
            }
            socket.close();
        }
        throw new IOException("the parent answers at none of the ports and addresses " + addresses
                + "; name a network that both hosts have in btl_tcp_if_include");
    }

    /** Each end signs the other's nonce and its own role, so that no proof can be sent back or used again. */
    private static boolean prove(Socket socket, byte[] secret, byte ownRole, byte theirRole) {
        try {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setTcpNoDelay(true);
            byte[] nonce = LocalHost.randomBytes(NONCE_BYTES);
            socket.getOutputStream().write(nonce);
            byte[] theirs = socket.getInputStream().readNBytes(NONCE_BYTES);
            socket.getOutputStream()
                    .write(SecretProof.sign(
                                    secret,
                                    theirs,
                                    ByteBuffer.allocate(1 + SecretProof.BYTES).put(ownRole))
                            .array());
            byte[] proof = socket.getInputStream().readNBytes(1 + SecretProof.BYTES);
            socket.setSoTimeout(0);
            return SecretProof.verify(secret, nonce, proof, 1, SecretProof.BYTES) && proof[0] == theirRole;
        } catch (IOException stranger) {
            return false;
        }
    }

    static void closeQuietly(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more is wanted of it.
        }
    }

    /** The socket's output, whose closing leaves its input open, as a pipe's does. */
    static OutputStream outputOf(Socket socket) throws IOException {
        return new BufferedOutputStream(socket.getOutputStream()) {
            @Override
            public void close() throws IOException {
                flush();
                socket.shutdownOutput();
            }
        };
    }
}
