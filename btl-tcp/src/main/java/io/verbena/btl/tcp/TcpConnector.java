package io.verbena.btl.tcp;

import io.verbena.mca.Log;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.NativeSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects to one peer by all its preferred routes at once, so that an interface that leads nowhere delays nothing. The
 * fallback routes follow if those fail or take long. Every attempt that is accepted becomes a link.
 */
final class TcpConnector {
    private static final Duration RETRY_DELAY = Duration.ofMillis(20);

    private final TcpBtl btl;
    private final TcpEndpoint endpoint;
    private final Settings settings;
    private final TcpRoutes routes;
    private final Set<Attempt> attempts = new HashSet<>();
    private final Map<TcpRoutes.Route, String> failures = new LinkedHashMap<>();
    private final long retryDeadline;
    private boolean fellBack;
    private boolean connected;
    private boolean cancelled;

    TcpConnector(TcpBtl btl, TcpEndpoint endpoint) {
        this.btl = btl;
        this.endpoint = endpoint;
        settings = btl.context().settings();
        routes = btl.interfaces().routesTo(endpoint.peer());
        retryDeadline = System.nanoTime() + seconds(TcpParams.HANDSHAKE_TIMEOUT).toNanos();
    }

    /** Returns at once; whatever follows happens in a poll. */
    void start() {
        connect(routes.preferred());
        btl.loop().after(Duration.ZERO, this::review);
        if (!routes.fallback().isEmpty()) {
            btl.loop().after(Duration.ofMillis(settings.get(TcpParams.FALLBACK_MILLIS)), () -> {
                if (attempts.stream().noneMatch(Attempt::hasSentRequest)) {
                    fallBack();
                }
            });
        }
    }

    /** Whether the peer has accepted one of our attempts, or may have. */
    boolean mayHaveConnected() {
        return connected || attempts.stream().anyMatch(Attempt::hasSentRequest);
    }

    void cancel() {
        cancelled = true;
        List.copyOf(attempts).forEach(Attempt::close);
    }

    private Duration seconds(Param<Integer> param) {
        return Duration.ofSeconds(settings.get(param));
    }

    private void connect(List<TcpRoutes.Route> some) {
        for (TcpRoutes.Route route : some) {
            for (int i = settings.get(TcpParams.LINKS); i > 0; i--) {
                new Attempt(route).startAfter(Duration.ZERO);
            }
        }
    }

    private void fallBack() {
        if (!fellBack && !connected && !cancelled) {
            fellBack = true;
            connect(routes.fallback());
        }
    }

    private void review() {
        if (attempts.isEmpty()) {
            fallBack();
        }
        if (attempts.isEmpty() && !connected && !cancelled) {
            endpoint.lose(unreachable());
        }
    }

    private VerbenaException unreachable() {
        StringBuilder what =
                new StringBuilder(btl.context().self() + " cannot connect to " + endpoint.peer() + " by TCP.");
        failures.forEach((route, why) ->
                what.append("\n  Tried: ").append(route).append(": ").append(why));
        if (endpoint.peer().isOnThisMachine()) {
            return new VerbenaException(
                    what.toString(), "See whether that process has ended, and whether a firewall blocks loopback.");
        }
        if (failures.isEmpty()) {
            what.append("\n  No pair of addresses is worth trying. The peer listens on ")
                    .append(TcpAddress.of(endpoint.peer()))
                    .append(", and this host ")
                    .append(btl.interfaces().describe());
        }
        return new VerbenaException(
                what.toString(),
                "Name a network that joins the hosts in btl_tcp_if_include. Behind a firewall, give its open"
                        + " ports in btl_tcp_port_min_v4 and btl_tcp_port_range_v4.");
    }

    /** One attempt at one route. */
    private final class Attempt {
        private final TcpRoutes.Route route;
        private final ByteBuffer challenge = ByteBuffer.allocate(TcpHandshake.CHALLENGE_BYTES);
        private final ByteBuffer reply = ByteBuffer.allocate(TcpHandshake.REPLY_BYTES);
        private boolean connecting = true;
        private @Nullable ByteBuffer request;
        private TcpEventLoop.@Nullable Watch watch;

        Attempt(TcpRoutes.Route route) {
            this.route = route;
        }

        boolean hasSentRequest() {
            return request != null;
        }

        void startAfter(Duration delay) {
            attempts.add(this);
            later(delay, this::start);
        }

        private void later(Duration delay, Runnable action) {
            btl.loop().after(delay, () -> {
                if (attempts.contains(this)) {
                    action.run();
                }
            });
        }

        private void start() {
            try {
                NativeSocket socket = NativeSocket.tcp(route.to().address());
                watch = btl.loop().watch(socket, () -> advance(socket));
                watch.await(Linux.EPOLLOUT);
                btl.interfaces().configure(socket);
                if (route.from() != null) {
                    socket.bind(route.from().address(), 0);
                }
                socket.connect(route.to().socket());
                giveUpAfter(TcpParams.CONNECT_TIMEOUT, "no answer", () -> connecting);
            } catch (IOException e) {
                fail(e.getMessage());
            }
        }

        private void awaitChallenge() {
            connecting = false;
            Objects.requireNonNull(watch).await(Linux.EPOLLIN);
            giveUpAfter(TcpParams.HANDSHAKE_TIMEOUT, "connected, but no handshake", challenge::hasRemaining);
        }

        private void giveUpAfter(Param<Integer> timeout, String why, BooleanSupplier stillWaiting) {
            later(seconds(timeout), () -> {
                if (stillWaiting.getAsBoolean()) {
                    fail(why + " in " + settings.get(timeout) + " s (" + timeout + ")");
                }
            });
        }

        private void advance(NativeSocket socket) {
            try {
                if (connecting) {
                    awaitChallenge();
                } else if (request == null) {
                    readChallenge(socket);
                } else if (TcpHandshake.receive(socket, reply)) {
                    readReply(socket, request);
                }
            } catch (IOException e) {
                if (challenge.hasRemaining()) {
                    fail(e.getMessage());
                } else {
                    // We were slow enough to be dropped as unauthenticated.
                    retry(e.getMessage());
                }
            }
        }

        private void readChallenge(NativeSocket socket) throws IOException {
            boolean whole = TcpHandshake.receive(socket, challenge);
            if (!TcpHandshake.hasMagic(challenge)) {
                fail("another program answered, or another version of Verbena");
            } else if (whole) {
                request = TcpHandshake.request(challenge, btl.context().self(), endpoint.peer());
                TcpHandshake.send(socket, request);
            }
        }

        private void readReply(NativeSocket socket, ByteBuffer said) {
            if (!TcpHandshake.isProved(endpoint.peer().job(), said, reply)) {
                fail("another process answered");
            } else if (reply.get(0) == TcpHandshake.ACCEPTED) {
                attempts.remove(this);
                connected = true;
                Objects.requireNonNull(watch).detach();
                endpoint.attach(socket);
            } else {
                retry("it does not know our job");
            }
        }

        private void retry(@Nullable String why) {
            if (retryDeadline - System.nanoTime() > 0) {
                close();
                new Attempt(route).startAfter(RETRY_DELAY);
            } else {
                fail(why);
            }
        }

        private void fail(@Nullable String why) {
            btl.log(Log.INFO, "no way to " + endpoint.peer() + " by " + route + ": " + why);
            failures.put(route, String.valueOf(why));
            close();
            review();
        }

        void close() {
            attempts.remove(this);
            if (watch != null) {
                watch.close();
            }
        }
    }
}
