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

/** Listens, and lets in the callers that prove the job's secret. Anyone else is dropped, and the job goes on. */
final class Switchboard {
    /** Strangers must not use up our descriptors. A rank that is pushed out with them dials again. */
    private static final int MAX_UNPROVED = 256;

    private static final int ACCEPTS_PER_TURN = 32;

    private final TcpBtl btl;
    private final ProcessContext context;
    private final Duration patience;
    private final List<Contact> contacts = new ArrayList<>();
    private final LinkedHashSet<Caller> unproved = new LinkedHashSet<>();
    private boolean expiryScheduled;
    private long dropped;

    Switchboard(TcpBtl btl) {
        this.btl = btl;
        context = btl.context();
        patience = Duration.ofSeconds(context.settings().get(TcpParams.CONNECT_TIMEOUT));
    }

    /** Listens on one more address, and adds it to this process's card. */
    void listen(InetAddress address, int interfaceIndex) throws IOException {
        NativeSocket listener = btl.network().listen(address);
        btl.loop().watch(listener, () -> accept(listener));
        contacts.add(new Contact(listener.localAddress(), interfaceIndex));
        context.self().card().put(TcpComponent.CARD_KEY, Contact.encode(contacts));
        btl.log(Log.INFO, "listening on " + contacts.getLast());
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
                btl.network().configure(socket);
                new Caller(socket).greet();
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
        while (!unproved.isEmpty() && (unproved.size() > MAX_UNPROVED || unproved.getFirst().deadline - now <= 0)) {
            unproved.getFirst().drop("it has not said who it is");
        }
        if (!unproved.isEmpty() && !expiryScheduled) {
            expiryScheduled = true;
            btl.loop().after(Duration.ofNanos(unproved.getFirst().deadline - now), () -> {
                expiryScheduled = false;
                expire();
            });
        }
    }

    /** A connection whose other end is not known yet. */
    private final class Caller {
        private final NativeSocket socket;
        private final SetUpLoop.Watch watch;
        private final long deadline = System.nanoTime() + patience.toNanos();
        private final ByteBuffer greeting = Handshake.greeting();
        private final ByteBuffer hello = ByteBuffer.allocate(Handshake.HELLO_BYTES);
        private String from = "a socket that was reset";

        Caller(NativeSocket socket) {
            this.socket = socket;
            watch = btl.loop().watch(socket, this::hear);
        }

        void greet() {
            unproved.add(this);
            try {
                from = socket.remoteAddress().toString();
                Handshake.send(socket, greeting);

            } catch (IOException e) {
                drop(e.getMessage());
            }
        }

        private void hear() {
            try {
                boolean whole = Handshake.receive(socket, hello);
                if (!Handshake.startsWell(hello)) {
                    drop("it does not speak this version of Verbena's protocol");
                } else if (whole) {
                    judge();
                }
            } catch (IOException e) {
                drop(e.getMessage());
            }
        }

        private void judge() throws IOException {
            Job job = context.self().job();
            if (!Handshake.isFor(hello, context.self()) || !Handshake.isProved(job, greeting, hello)) {
                Handshake.send(socket, Handshake.verdict(hello, job, Handshake.REFUSED));
                drop("it wanted another process, or lacks the job's secret");
                return;
            }
            Peer peer = Handshake.caller(hello, context.peers());
            TcpEndpoint endpoint = peer == null ? null : btl.endpointOf(peer);
            unproved.remove(this);
            if (endpoint == null || !endpoint.yieldsToCall()) {
                Handshake.send(socket, Handshake.verdict(hello, job, Handshake.NOT_NOW));
                watch.close();
                return;
            }
            Handshake.send(socket, Handshake.verdict(hello, job, Handshake.ACCEPTED));
            watch.detach();
            endpoint.attachAnswered(socket);
        }

        void drop(@Nullable String why) {
            dropped++;
            btl.log(Log.WARN, "dropped a connection from " + from + ": " + why);
            unproved.remove(this);
            watch.close();
        }
    }
}
