package io.verbena.runtime.dynamic;

import io.verbena.mca.Settings;
import io.verbena.runtime.comm.Bridge;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.limit.Headroom;
import io.verbena.runtime.session.Session;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One process's ports and meetings with other jobs. Use with the progress token held.
 *
 * <p>Every meeting is one leader calling a {@link Port} of the other, after which {@link Bridge} introduces the two
 * groups over that {@link Line}. A spawned job calls a port that its parent has opened for it.
 */
public final class Connections {
    /** Sent in place of a name by a process that cannot join, so that the other does not wait for it. */
    private static final String NO_PORT = "";

    private final Communicators communicators;
    private final Settings settings;
    private final Errands errands;
    private final Lifelines lifelines;
    private final Spawning spawning;
    private final Names names;
    private final int dialMillis;
    private final Map<String, Port> ports = new HashMap<>();

    public Connections(Session session, Communicators communicators) {
        this.communicators = communicators;
        settings = session.context().settings();
        errands = new Errands(session.engine());
        lifelines = new Lifelines(session.context());
        spawning = new Spawning(session.context());
        names = new Names(session.context(), this::isOpen);
        dialMillis = settings.get(DynamicDeclarations.DIAL_SECONDS) * 1000;
    }

    public Names names() {
        return names;
    }

    /** Takes the standard's hints {@code ip_address} and {@code ip_port}. */
    public String openPort(Map<String, String> hints) {
        try {
            String address = hints.get("ip_address");
            Port port = open(
                    address == null ? null : InetAddress.getByName(address),
                    Integer.parseInt(hints.getOrDefault("ip_port", "0")),
                    ErrorClass.PORT);
            ports.put(port.name().text(), port);
            return port.name().text();
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiError(
                    ErrorClass.PORT,
                    "a port cannot be opened (" + e.getMessage() + ")" + (hints.isEmpty() ? "" : " with " + hints),
                    e);
        }
    }

    private Port open(@Nullable InetAddress only, int tcpPort, ErrorClass errorClass) throws IOException {
        Headroom.DESCRIPTORS.take(Doors.MOST_ADDRESSES, errorClass, "a port cannot be opened");
        return new Port(Doors.open(settings, only, tcpPort), dialMillis);
    }

    public void closePort(String name) {
        Port port = ownPort(name);
        ports.remove(port.name().text());
        port.close();
    }

    /** Collective. Only the root reads the name. */
    public Communicator accept(Communicator side, int root, @Nullable String name) {
        return meet(side, root, () -> {
            Port port = ownPort(name);
            Headroom.DESCRIPTORS.take(1, ErrorClass.PORT, "no more jobs can be accepted");
            return errands.run(port::accept, ErrorClass.PORT, "nobody was accepted at " + port.name());
        });
    }

    /** Collective. Only the root reads the name and the hints, of which {@code timeout} gives seconds to wait. */
    public Communicator connect(
            Communicator side, int root, @Nullable String name, Supplier<Map<String, String>> hints) {
        return meet(side, root, () -> {
            PortName port = PortName.parse(name);
            int patience = patienceMillis(hints.get().getOrDefault("timeout", "0"));
            Headroom.DESCRIPTORS.take(port.addresses().size(), ErrorClass.PORT, "no more jobs can be called");
            Line line = errands.run(
                    () -> Dialling.dial(port, dialMillis), ErrorClass.PORT, port + " is closed or out of reach");
            try {
                return errands.run(
                        () -> line.awaitTurn(patience), ErrorClass.PORT, "the owner of " + port + " did not accept");
            } catch (MpiError e) {
                line.close();
                throw e;
            }
        });
    }

    /** Collective. Only the root asks for the commands. */
    public Communicator spawn(Communicator side, int root, Supplier<List<SpawnCommand>> source) {
        return meet(side, root, () -> {
            List<SpawnCommand> commands = source.get();
            return errands.run(
                    () -> {
                        try (Port port = open(
                                spawning.staysHere(commands) ? InetAddress.getLoopbackAddress() : null,
                                0,
                                ErrorClass.SPAWN)) {
                            return spawning.start(commands, port);
                        }
                    },
                    ErrorClass.SPAWN,
                    "the new job cannot be started");
        });
    }

    /** Meets the process at the other end of a connected socket, which makes the same call. */
    public Communicator join(Socket socket) {
        String own;
        try {
            own = openPort(
                    socket.getLocalAddress().isLoopbackAddress()
                            ? Map.of("ip_address", socket.getLocalAddress().getHostAddress())
                            : Map.of());
        } catch (MpiError e) {
            swapNames(socket, NO_PORT);
            throw e;
        }
        try {
            String other = swapNames(socket, own);
            if (other.equals(NO_PORT)) {
                throw new MpiError(ErrorClass.PORT, "the other process cannot open a port; its own error says why");
            }
            PortName.parse(other);
            return own.compareTo(other) < 0
                    ? accept(communicators.self(), 0, own)
                    : connect(communicators.self(), 0, other, Map::of);
        } finally {
            closePort(own);
        }
    }

    private String swapNames(Socket socket, String own) {
        return errands.run(
                () -> {
                    new DataOutputStream(socket.getOutputStream()).writeUTF(own);
                    return new DataInputStream(socket.getInputStream()).readUTF();
                },
                ErrorClass.OTHER,
                "the socket does not lead to a process that calls join");
    }

    /** Closes the ports and withdraws the names. */
    public void close() {
        names.close();
        ports.values().forEach(Port::close);
    }

    /**
     * Tells the other jobs that this one has ended in good order, and waits for the mpiruns that it started. Call after
     * the session has finished: until then another rank may still die, or wait for a job that does.
     */
    public void leave() {
        lifelines.sayGoodbye();
        spawning.awaitChildren();
    }

    private Communicator meet(Communicator side, int root, Supplier<Line> opener) {
        Groups.checkRank(side.local().group(), root);
        Meeting meeting = new Meeting(opener);
        Communicator made = null;
        try {
            made = Bridge.join(communicators, side, root, meeting);
            return made;
        } finally {
            meeting.end(made);
        }
    }

    /** The leader's line. It opens at the first swap, so that a failure to open it reaches the whole side. */
    private final class Meeting implements Bridge.Leaders {
        private final Supplier<Line> opener;
        private @Nullable Line line;

        Meeting(Supplier<Line> opener) {
            this.opener = opener;
        }

        @Override
        public byte[] swap(byte[] own) {
            Line open = line != null ? line : opener.get();
            line = open;
            return errands.run(() -> open.swap(own), ErrorClass.OTHER, "the other side was lost while connecting");
        }

        void end(@Nullable Communicator made) {
            if (line != null && made != null) {
                lifelines.watch(line, made);
            } else if (line != null) {
                line.close();
            }
        }
    }

    private Port ownPort(@Nullable String text) {
        PortName name = PortName.parse(text);
        Port port = ports.get(name.text());
        if (port == null) {
            throw new MpiError(ErrorClass.PORT, name + " has been closed, or was opened by another process");
        }
        return port;
    }

    private boolean isOpen(String name) {
        try {
            errands.run(() -> Dialling.dial(PortName.parse(name), dialMillis), ErrorClass.PORT, name)
                    .close();
            return true;
        } catch (MpiError closed) {
            return false;
        }
    }

    private static int patienceMillis(String seconds) {
        try {
            return Math.clamp(Integer.parseUnsignedInt(seconds) * 1000L, 0, Integer.MAX_VALUE);
        } catch (NumberFormatException e) {
            throw new MpiError(ErrorClass.INFO_VALUE, "timeout is \"" + seconds + "\"; give whole seconds", e);
        }
    }
}
