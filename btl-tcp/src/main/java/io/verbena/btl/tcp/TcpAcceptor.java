package io.verbena.btl.tcp;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Listens, and lets in the clients that prove the job's secret. Anyone else is dropped, and the job goes on. */
final class TcpAcceptor {
    /** Unauthenticated clients must not use up our descriptors. A rank that is pushed out with them tries again. */
    private static final int MAX_UNAUTHENTICATED = 256;

    private static final int ACCEPTS_PER_TURN = 32;

    private final TcpBtl btl;
    private final ProcessContext context;
    private final Duration timeout;
    private final List<TcpAddress> listeners = new ArrayList<>();
    private final LinkedHashSet<Incoming> unauthenticated = new LinkedHashSet<>();
    private boolean expiryScheduled;
    private long dropped;

    TcpAcceptor(TcpBtl btl) {
        this.btl = btl;
        context = btl.context();
        timeout = Duration.ofSeconds(context.settings().get(TcpParams.CONNECT_TIMEOUT));
    }

    /** Listens on one more address, and adds it to this process's card. */
    void listen(InetAddress address, int interfaceIndex) throws IOException {
        NativeSocket listener = btl.interfaces().listen(address);
        btl.loop().watch(listener, () -> accept(listener));
        listeners.add(new TcpAddress(listener.localAddress(), interfaceIndex));
        context.self().card().put(TcpComponent.CARD_KEY, TcpAddress.encode(listeners));
        btl.log(Log.INFO, "listening on " + listeners.getLast());
    }

    long dropped() {
        return dropped;
    }

    private void accept(NativeSocket listener) {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
                NativeSocket socket = listener.accept();
                if (socket == null) {
                    break;
                }
                btl.interfaces().configure(socket);
                new Incoming(socket).sendChallenge();
            }
        } catch (IOException e) {
            throw new VerbenaException(
                    context.self() + " cannot take a TCP connection: " + e.getMessage() + ".",
                    "A rank needs a descriptor for each peer that it talks to. Raise the limit (ulimit -n).",
                    e);
        }
        expire();
    }

    private void expire() {
        long now = System.nanoTime();
        while (!unauthenticated.isEmpty()
                && (unauthenticated.size() > MAX_UNAUTHENTICATED || unauthenticated.getFirst().deadline - now <= 0)) {
            unauthenticated.getFirst().drop("it has not said who it is");
        }
        if (!unauthenticated.isEmpty() && !expiryScheduled) {
            expiryScheduled = true;
            btl.loop().after(Duration.ofNanos(unauthenticated.getFirst().deadline - now), () -> {
                expiryScheduled = false;
                expire();
            });
        }
    }

    /** A connection whose other end is not known yet. */
    private final class Incoming {
        private final NativeSocket socket;
        private final TcpEventLoop.Watch watch;
        private final long deadline = System.nanoTime() + timeout.toNanos();
        private final ByteBuffer challenge = TcpHandshake.challenge();
        private final ByteBuffer request = ByteBuffer.allocate(TcpHandshake.REQUEST_BYTES);
        private String from = "a socket that was reset";

        Incoming(NativeSocket socket) {
            this.socket = socket;
            watch = btl.loop().watch(socket, this::readRequest);
        }

        void sendChallenge() {
            unauthenticated.add(this);
            try {
                from = socket.remoteAddress().toString();
                TcpHandshake.send(socket, challenge);

            } catch (IOException e) {
                drop(e.getMessage());
            }
        }

        private void readRequest() {
            try {
                boolean whole = TcpHandshake.receive(socket, request);
                if (!TcpHandshake.hasMagic(request)) {
                    drop("it does not speak this version of Verbena's protocol");
                } else if (whole) {
                    authenticate();
                }
            } catch (IOException e) {
                drop(e.getMessage());
            }
        }

        private void authenticate() throws IOException {
            Job job = context.self().job();
            if (!TcpHandshake.isFor(request, context.self()) || !TcpHandshake.isProved(job, challenge, request)) {
                TcpHandshake.send(socket, TcpHandshake.reply(request, job, TcpHandshake.REFUSED));
                drop("it wanted another process, or lacks the job's secret");
                return;
            }
            Peer peer = TcpHandshake.client(request, context.peers());
            TcpEndpoint endpoint = peer == null ? null : btl.endpointOf(peer);
            unauthenticated.remove(this);
            if (endpoint == null || !endpoint.acceptsIncoming()) {
                TcpHandshake.send(socket, TcpHandshake.reply(request, job, TcpHandshake.TRY_AGAIN));
                watch.close();
                return;
            }
            TcpHandshake.send(socket, TcpHandshake.reply(request, job, TcpHandshake.ACCEPTED));
            watch.detach();
            endpoint.attachAccepted(socket);
        }

        void drop(@Nullable String why) {
            dropped++;
            btl.log(Log.WARN, "dropped a connection from " + from + ": " + why);
            unauthenticated.remove(this);
            watch.close();
        }
    }
}
