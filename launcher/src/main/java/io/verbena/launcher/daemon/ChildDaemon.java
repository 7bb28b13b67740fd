package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonLink;
import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import io.verbena.platform.report.DiagnosisParams;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A daemon on another host, as the one that started it sees it: a remote shell or srun, and the link through that. */
final class ChildDaemon implements DaemonLink.Listener {
    private static final int QUOTED_LINES = 10;

    /** Once the job is over, a host that has fallen silent is not waited for any longer than this. */
    private static final int STOP_TIMEOUT_SECONDS = 5;

    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(1);

    private final DaemonContext context;
    private final DaemonNode node;
    private final BitSet ids;
    private final Consumer<RmlMessage> inbox;
    private final String agentName;
    private final Process agent;
    private final @Nullable CallBack callBack;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private final Thread errorReader;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable DaemonLink link;
    private volatile boolean stopping;
    private volatile boolean stopped;
    private volatile @Nullable Socket socket;

    /** Starts the remote shell. What the daemon sends goes to the inbox. */
    ChildDaemon(DaemonContext context, DaemonNode node, Consumer<RmlMessage> inbox) {
        this.context = context;
        this.node = node;
        this.ids = node.ids();
        this.inbox = inbox;
        callBack = context.setup().starter().hasStreams ? null : new CallBack(context);
        ProcessBuilder builder =
                PlmCommand.of(context.setup(), context.settings(), node, callBack == null ? null : callBack.ticket());
        builder.redirectErrorStream(callBack != null);
        agentName = new File(builder.command().getFirst()).getName();
        Log.of("plm", context.settings().get(LaunchParams.VERBOSITY))
                .log(1, "starting " + String.join(" ", builder.command()));
        try {
            agent = context.reaper().startAgent(builder);
        } catch (IOException e) {
            throw new VerbenaException(
                    agentName + " cannot be started: " + e.getMessage(),
                    "Check the limits on processes and open files, or lower " + LaunchParams.RADIX + ".",
                    e);
        }
        errorReader = Threads.start(node.host() + " errors", this::readErrors);
    }

    void connect() {
        Threads.start(node.host() + " link", this::greetAndListen);
        Threads.start(node.host() + " start", this::limitStart);
    }

    /** Tells whether a daemon is this one or below it. */
    boolean routesTo(int daemon) {
        return ids.get(daemon);
    }

    void send(RmlMessage message) {
        DaemonLink open = link;
        if (open != null) {
            open.send(message);
        }
    }

    void stop() {
        stopping = true;
        DaemonLink open = link;
        if (open == null) {
            abandon();
        } else {
            open.setTimeout(STOP_TIMEOUT_SECONDS);
            open.send(new RmlMessage.Stop());
        }
    }

    void awaitEnd() throws InterruptedException {
        ended.await();
        // An srun that is killed leaves its step to be reported as failed.
        agent.waitFor(EXIT_TIMEOUT.plus(EXIT_TIMEOUT));
        context.reaper().end(agent);
    }

    @Override
    public void received(RmlMessage message) {
        if (message instanceof RmlMessage.Stopped) {
            stopped = true;
            ended.countDown();
            Objects.requireNonNull(link).close();
        } else {
            inbox.accept(message);
        }
    }

    @Override
    public void closed() {
        if (!stopped) {
            fail(
                    "lost the daemon on host " + node.host() + ": " + howAgentEnded(),
                    "Find out whether it was killed, or the host or the connection to it went down.");
        }
    }

    @Override
    public void broken(String why) {
        if (!stopped) {
            fail(
                    "the daemon on host " + node.host() + " " + why + ".",
                    "Check the host and its network. " + LaunchParams.SILENCE_TIMEOUT
                            + " sets how long it may be silent.");
        }
    }

    @Override
    public boolean outlastsSilence(int seconds) {
        if (stopping
                || !context.setup().starter().isScheduler()
                || context.settings().get(DiagnosisParams.FAULT_TOLERANT)) {
            return false;
        }
        context.send(
                new RmlMessage.Warning(
                        "host " + node.host(),
                        "its daemon has been silent for " + seconds
                                + " s. The scheduler may have stopped it, and ends the job if the host is down, so mpirun waits."));
        return true;
    }

    private void greetAndListen() {
        Socket called = callBack == null ? null : callBack.await();
        socket = called;
        try {
            if (callBack == null) {
                greetAndListen(agent.getInputStream(), agent.getOutputStream());
            } else if (called != null) {
                try (called) {
                    greetAndListen(called.getInputStream(), CallBack.outputOf(called));
                }
            } else {
                greetAndListen(InputStream.nullInputStream(), OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            broken("has a link that fails (" + e + ")");
        }
    }

    private void greetAndListen(InputStream input, OutputStream output) {
        BufferedReader in = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8));
        String version = readGreeting(in);
        if (version == null) {
            fail(
                    "cannot start a daemon on host " + node.host() + ": " + howAgentEnded(),
                    "Check that " + agentName + " reaches it from "
                            + context.setup().host() + " without a prompt, and that it"
                            + " has a JDK 25, and Verbena in "
                            + context.setup().prefix() + " (or give --prefix)." + treeHint());
        } else if (!version.equals(VerbenaVersion.NUMBER)) {
            fail(
                    "host " + node.host() + " has Verbena " + version + " in "
                            + context.setup().prefix() + ", but mpirun is " + VerbenaVersion.NUMBER + ".",
                    "Install the same version on every host, or give --prefix.");
        } else {
            DaemonLink opened = new DaemonLink(in, output);
            opened.setTimeout(context.settings().get(LaunchParams.SILENCE_TIMEOUT));
            link = opened;
            opened.send(context.setup().forChild(node));
            opened.send(new RmlMessage.StartDaemons(node.id(), node.children()));
            opened.listen(this);
        }
    }

    private String treeHint() {
        if (context.setup().starter().isScheduler()) {
            return " To start daemons by ssh instead, add --mca plm rsh.";
        }
        return context.setup().id() == DaemonNode.ROOT
                ? ""
                : " If only mpirun's host can log in to the others, set " + LaunchParams.NO_TREE + ".";
    }

    /** Skips what the remote shell prints first. Returns the daemon's version, or null if none answers. */
    private @Nullable String readGreeting(BufferedReader in) {
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.startsWith(DaemonLink.GREETING)) {
                    synchronized (lastLines) {
                        lastLines.clear();
                    }
                    return line.substring(DaemonLink.GREETING.length());
                }
                remember(line);
            }
        } catch (IOException e) {
            remember(e.toString());
        }
        return null;
    }

    private void limitStart() throws InterruptedException {
        int seconds = context.settings().get(LaunchParams.START_TIMEOUT);
        if (seconds > 0 && !ended.await(seconds, TimeUnit.SECONDS) && link == null) {
            fail(
                    "no daemon has answered from host " + node.host() + " in " + seconds + " s." + quotation(),
                    "Check that " + agentName + " runs a command there without a prompt, or raise "
                            + LaunchParams.START_TIMEOUT + ".");
        }
    }

    private void readErrors() {
        try (BufferedReader errors = callBack == null
                ? agent.errorReader(StandardCharsets.UTF_8)
                : agent.inputReader(StandardCharsets.UTF_8)) {
            for (String line = errors.readLine(); line != null; line = errors.readLine()) {
                remember(line);
            }
        } catch (IOException e) {
            remember(e.toString());
        }
        if (callBack != null) {
            callBack.close();
        }
    }

    private void remember(String line) {
        synchronized (lastLines) {
            if (!line.isBlank() && lastLines.add(line) && lastLines.size() > QUOTED_LINES) {
                lastLines.removeFirst();
            }
        }
    }

    private String howAgentEnded() {
        try {
            boolean exited = agent.waitFor(EXIT_TIMEOUT);
            errorReader.join(EXIT_TIMEOUT);
            return agentName + (exited ? " exited with status " + agent.exitValue() : " closed its output") + "."
                    + quotation();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return quotation();
        }
    }

    private String quotation() {
        synchronized (lastLines) {
            return lastLines.isEmpty() ? "" : "\n  | " + String.join("\n  | ", lastLines);
        }
    }

    private void fail(String what, String fix) {
        if (!stopping || link != null) {
            RmlMessage.Failure failure =
                    new RmlMessage.Failure(1, Objects.requireNonNull(new VerbenaException(what, fix).getMessage()));
            context.send(
                    link == null
                            ? failure
                            : new RmlMessage.DaemonsLost(
                                    new ArrayList<>(ids.stream().boxed().toList()), failure));
        }
        abandon();
    }

    private void abandon() {
        context.reaper().end(agent);
        Socket called = socket;
        if (called != null) {
            CallBack.closeQuietly(called);
        }
        ended.countDown();
    }
}
