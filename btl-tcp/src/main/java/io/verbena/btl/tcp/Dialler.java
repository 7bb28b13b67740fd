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
 * Dials one peer by all its preferred routes at once, so that an interface that leads nowhere delays nothing. The
 * fallback routes follow if those fail or take long. Every call that is accepted becomes a link.
 */
final class Dialler {
    private static final Duration REDIAL_DELAY = Duration.ofMillis(20);

    private final TcpBtl btl;
    private final TcpEndpoint endpoint;
    private final Settings settings;
    private final Routes routes;
    private final Set<Call> calls = new HashSet<>();
    private final Map<Routes.Route, String> failures = new LinkedHashMap<>();
    private final long redialDeadline;
    private boolean fellBack;
    private boolean connected;
    private boolean cancelled;

    Dialler(TcpBtl btl, TcpEndpoint endpoint) {
        this.btl = btl;
        this.endpoint = endpoint;
        settings = btl.context().settings();
        routes = btl.network().routesTo(endpoint.peer());
        redialDeadline =
                System.nanoTime() + seconds(TcpParams.HANDSHAKE_TIMEOUT).toNanos();
    }

    /** Returns at once; whatever follows happens in a poll. */
    void start() {
        dial(routes.preferred());
        btl.loop().after(Duration.ZERO, this::review);
        if (!routes.fallback().isEmpty()) {
            btl.loop().after(Duration.ofMillis(settings.get(TcpParams.FALLBACK_MILLIS)), () -> {
                if (calls.stream().noneMatch(Call::hasSaidHello)) {
                    fallBack();
                }
            });
        }
    }

    /** Whether the peer has accepted one of our calls, or may have. */
    boolean mayHaveConnected() {
        return connected || calls.stream().anyMatch(Call::hasSaidHello);
    }

    void cancel() {
        cancelled = true;
        List.copyOf(calls).forEach(Call::hangUp);
    }

    private Duration seconds(Param<Integer> param) {
        return Duration.ofSeconds(settings.get(param));
    }

    private void dial(List<Routes.Route> some) {
        for (Routes.Route route : some) {
            for (int i = settings.get(TcpParams.LINKS); i > 0; i--) {
                new Call(route).placeAfter(Duration.ZERO);
            }
        }
    }

    private void fallBack() {
        if (!fellBack && !connected && !cancelled) {
            fellBack = true;
            dial(routes.fallback());
        }
    }

    private void review() {
        if (calls.isEmpty()) {
            fallBack();
        }
        if (calls.isEmpty() && !connected && !cancelled) {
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
                    .append(Contact.of(endpoint.peer()))
                    .append(", and this host ")
                    .append(btl.network().describe());
        }
        return new VerbenaException(
                what.toString(),
                "Name a network that joins the hosts in btl_tcp_if_include. Behind a firewall, give its open"
                        + " ports in btl_tcp_port_min_v4 and btl_tcp_port_range_v4.");
    }

    /** One attempt at one route. */
    private final class Call {
        private final Routes.Route route;
        private final ByteBuffer greeting = ByteBuffer.allocate(Handshake.GREETING_BYTES);
        private final ByteBuffer verdict = ByteBuffer.allocate(Handshake.VERDICT_BYTES);
        private boolean connecting = true;
        private @Nullable ByteBuffer hello;
        private SetUpLoop.@Nullable Watch watch;

        Call(Routes.Route route) {
            this.route = route;
        }

        boolean hasSaidHello() {
            return hello != null;
        }

        void placeAfter(Duration delay) {
            calls.add(this);
            later(delay, this::place);
        }

        private void later(Duration delay, Runnable action) {
            btl.loop().after(delay, () -> {
                if (calls.contains(this)) {
                    action.run();
                }
            });
        }

        private void place() {
            try {
                NativeSocket socket = NativeSocket.tcp(route.to().address());
                watch = btl.loop().watch(socket, () -> advance(socket));
                watch.await(Linux.EPOLLOUT);
                btl.network().configure(socket);
                if (route.from() != null) {
                    socket.bind(route.from().address(), 0);
                }
                socket.connect(route.to().socket());
                giveUpAfter(TcpParams.CONNECT_TIMEOUT, "no answer", () -> connecting);
            } catch (IOException e) {
                fail(e.getMessage());
            }
        }

        private void awaitGreeting() {
            connecting = false;
            Objects.requireNonNull(watch).await(Linux.EPOLLIN);
            giveUpAfter(TcpParams.HANDSHAKE_TIMEOUT, "connected, but no greeting", greeting::hasRemaining);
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
                    awaitGreeting();
                } else if (hello == null) {
                    hearGreeting(socket);
                } else if (Handshake.receive(socket, verdict)) {
                    hearVerdict(socket, hello);
                }
            } catch (IOException e) {
                if (greeting.hasRemaining()) {
                    fail(e.getMessage());
                } else {
                    // We were slow enough to be taken for a stranger.
                    redial(e.getMessage());
                }
            }
        }

        private void hearGreeting(NativeSocket socket) throws IOException {
            boolean whole = Handshake.receive(socket, greeting);
            if (!Handshake.startsWell(greeting)) {
                fail("another program answered, or another version of Verbena");
            } else if (whole) {
                hello = Handshake.hello(greeting, btl.context().self(), endpoint.peer());
                Handshake.send(socket, hello);
            }
        }

        private void hearVerdict(NativeSocket socket, ByteBuffer said) {
            if (!Handshake.isProved(endpoint.peer().job(), said, verdict)) {
                fail("another process answered");
            } else if (verdict.get(0) == Handshake.ACCEPTED) {
                calls.remove(this);
                connected = true;
                Objects.requireNonNull(watch).detach();
                endpoint.attach(socket);
            } else {
                redial("it does not know our job");
            }
        }

        private void redial(@Nullable String why) {
            if (redialDeadline - System.nanoTime() > 0) {
                hangUp();
                new Call(route).placeAfter(REDIAL_DELAY);
            } else {
                fail(why);
            }
        }

        private void fail(@Nullable String why) {
            btl.log(Log.INFO, "no way to " + endpoint.peer() + " by " + route + ": " + why);
            failures.put(route, String.valueOf(why));
            hangUp();
            review();
        }

        void hangUp() {
            calls.remove(this);
            if (watch != null) {
                watch.close();
            }
        }
    }
}
