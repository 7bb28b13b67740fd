package io.verbena.runtime.dynamic;

import io.verbena.mca.Settings;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.IntercommConstructor;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.limit.ResourceLimit;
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
 * <p>Every meeting is one leader calling a {@link ListeningPort} of the other, after which {@link IntercommConstructor} introduces the two
 * groups over that {@link PortConnection}. A spawned job calls a port that its parent has opened for it.
 */
public final class DynamicProcesses {
    /** Sent in place of a name by a process that cannot join, so that the other does not wait for it. */
    private static final String NO_PORT = "";

    private final Communicators communicators;
    private final Settings settings;
    private final BlockingTasks tasks;
    private final JobMonitor monitor;
    private final Spawning spawning;
    private final NameService names;
    private final int dialMillis;
    private final Map<String, ListeningPort> ports = new HashMap<>();

    public DynamicProcesses(Instance instance, Communicators communicators) {
        this.communicators = communicators;
        settings = instance.context().settings();
        tasks = new BlockingTasks(instance.engine());
        monitor = new JobMonitor(instance);
        spawning = new Spawning(instance.context());
        names = new NameService(instance.context(), this::isOpen);
        dialMillis = settings.get(DynamicDeclarations.DIAL_SECONDS) * 1000;
    }

    public NameService names() {
        return names;
    }

    /** Takes the standard's hints {@code ip_address} and {@code ip_port}. */
    public String openPort(Map<String, String> hints) {
        try {
            String address = hints.get("ip_address");
            ListeningPort port = open(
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

    private ListeningPort open(@Nullable InetAddress only, int tcpPort, ErrorClass errorClass) throws IOException {
        ResourceLimit.DESCRIPTORS.take(PortSockets.MOST_ADDRESSES, errorClass, "a port cannot be opened");
        return new ListeningPort(PortSockets.open(settings, only, tcpPort), dialMillis);
    }

    public void closePort(String name) {
        ListeningPort port = ownPort(name);
        ports.remove(port.name().text());
        port.close();
    }

    /** Collective. Only the root reads the name. */
    public CommCore accept(CommCore side, int root, @Nullable String name) {
        return meet(side, root, () -> {
            ListeningPort port = ownPort(name);
            ResourceLimit.DESCRIPTORS.take(1, ErrorClass.PORT, "no more jobs can be accepted");
            return tasks.run(port::accept, ErrorClass.PORT, "nobody was accepted at " + port.name());
        });
    }

    /** Collective. Only the root reads the name and the hints, of which {@code timeout} gives seconds to wait. */
    public CommCore connect(CommCore side, int root, @Nullable String name, Supplier<Map<String, String>> hints) {
        return meet(side, root, () -> {
            PortName port = PortName.parse(name);
            int patience = patienceMillis(hints.get().getOrDefault("timeout", "0"));
            ResourceLimit.DESCRIPTORS.take(port.addresses().size(), ErrorClass.PORT, "no more jobs can be called");
            PortConnection line = tasks.run(
                    () -> PortConnector.dial(port, dialMillis), ErrorClass.PORT, port + " is closed or out of reach");
            try {
                return tasks.run(
                        () -> line.awaitTurn(patience), ErrorClass.PORT, "the owner of " + port + " did not accept");
            } catch (MpiError e) {
                line.close();
                throw e;
            }
        });
    }

    /** Collective. Only the root asks for the commands. */
    public @Nullable CommCore spawn(CommCore side, int root, Supplier<List<SpawnCommand>> source) {
        Groups.checkRank(side.local().group(), root);
        InternalComm parents = new InternalComm(side);
        List<SpawnCommand> commands = parents.getTogether(() -> side.rank() == root ? source.get() : List.of());
        byte[] nonMpi = {(byte) (commands.stream().anyMatch(SpawnCommand::isNonMpi) ? 1 : 0)};
        if (parents.bcast(root, nonMpi)[0] == 1) {
            parents.together(() -> {
                if (side.rank() == root) {
                    tasks.run(() -> spawning.launch("", commands), ErrorClass.SPAWN, "the new job cannot be started");
                }
            });
            return null;
        }
        return meet(
                side,
                root,
                () -> tasks.run(
                        () -> {
                            try (ListeningPort port = open(
                                    spawning.staysHere(commands) ? InetAddress.getLoopbackAddress() : null,
                                    0,
                                    ErrorClass.SPAWN)) {
                                return spawning.start(commands, port);
                            }
                        },
                        ErrorClass.SPAWN,
                        "the new job cannot be started"));
    }

    /** Meets the process at the other end of a connected socket, which makes the same call. */
    public CommCore join(Socket socket) {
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
        return tasks.run(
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
        ports.values().forEach(ListeningPort::close);
    }

    /**
     * Tells the other jobs that this one has ended in good order, and waits for the mpiruns that it started. Call after
     * the instance has finished: until then another rank may still die, or wait for a job that does.
     */
    public void leave() {
        monitor.sayGoodbye();
        spawning.awaitChildren();
    }

    private CommCore meet(CommCore side, int root, Supplier<PortConnection> opener) {
        Groups.checkRank(side.local().group(), root);
        Meeting meeting = new Meeting(opener);
        CommCore made = null;
        try {
            made = IntercommConstructor.join(side, root, meeting);
            return made;
        } finally {
            meeting.end(made);
        }
    }

    /** The leader's line. It opens at the first swap, so that a failure to open it reaches the whole side. */
    private final class Meeting implements IntercommConstructor.Leaders {
        private final Supplier<PortConnection> opener;
        private @Nullable PortConnection line;

        Meeting(Supplier<PortConnection> opener) {
            this.opener = opener;
        }

        @Override
        public byte[] swap(byte[] own) {
            PortConnection open = line != null ? line : opener.get();
            line = open;
            return tasks.run(() -> open.swap(own), ErrorClass.OTHER, "the other side was lost while connecting");
        }

        void end(@Nullable CommCore made) {
            if (line != null && made != null) {
                monitor.watch(line, made);
            } else if (line != null) {
                line.close();
            }
        }
    }

    private ListeningPort ownPort(@Nullable String text) {
        PortName name = PortName.parse(text);
        ListeningPort port = ports.get(name.text());
        if (port == null) {
            throw new MpiError(ErrorClass.PORT, name + " has been closed, or was opened by another process");
        }
        return port;
    }

    private boolean isOpen(String name) {
        try {
            tasks.run(() -> PortConnector.dial(PortName.parse(name), dialMillis), ErrorClass.PORT, name)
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
