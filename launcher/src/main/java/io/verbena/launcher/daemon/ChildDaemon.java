package io.verbena.launcher.daemon;

import io.verbena.launcher.link.Branch;
import io.verbena.launcher.link.Link;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A daemon on another host, as the one that started it sees it: a remote shell or srun, and the link through that. */
final class ChildDaemon implements Link.Listener {
    private static final int QUOTED_LINES = 10;

    /** Once the job is over, a host that has fallen silent is not waited for any longer than this. */
    private static final int STOP_PATIENCE_SECONDS = 5;

    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(1);

    private final Site site;
    private final Branch branch;
    private final BitSet ids;
    private final Consumer<Message> inbox;
    private final String agentName;
    private final Process agent;
    private final Deque<String> lastWords = new ArrayDeque<>();
    private final Thread errorReader;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Link link;
    private volatile boolean stopping;
    private volatile boolean stopped;

    /** Starts the remote shell. What the daemon sends goes to the inbox. */
    ChildDaemon(Site site, Branch branch, Consumer<Message> inbox) {
        this.site = site;
        this.branch = branch;
        this.ids = branch.ids();
        this.inbox = inbox;
        ProcessBuilder builder = AgentCommand.of(site.setup(), site.settings(), branch);
        agentName = new File(builder.command().getFirst()).getName();
        Log.of("plm", site.settings().get(LaunchParams.VERBOSITY))
                .log(1, "starting " + String.join(" ", builder.command()));
        try {
            agent = site.guard().startAgent(builder);
        } catch (IOException e) {
            throw new VerbenaException(
                    agentName + " cannot be started: " + e.getMessage(),
                    "Check the limits on processes and open files, or lower " + LaunchParams.RADIX + ".",
                    e);
        }
        errorReader = Threads.start(branch.host() + " errors", this::readErrors);
    }

    void connect() {
        Threads.start(branch.host() + " link", this::greetAndListen);
        Threads.start(branch.host() + " start", this::limitStart);
    }

    /** Tells whether a daemon is this one or below it. */
    boolean leadsTo(int daemon) {
        return ids.get(daemon);
    }

    void send(Message message) {
        Link open = link;
        if (open != null) {
            open.send(message);
        }
    }

    void stop() {
        stopping = true;
        Link open = link;
        if (open == null) {
            abandon();
        } else {
            open.setPatience(STOP_PATIENCE_SECONDS);
            open.send(new Message.Stop());
        }
    }

    void awaitEnd() throws InterruptedException {
        ended.await();
        // An srun that is killed leaves its step to be reported as failed.
        agent.waitFor(EXIT_PATIENCE.plus(EXIT_PATIENCE));
        site.guard().end(agent);
    }

    @Override
    public void received(Message message) {
        if (message instanceof Message.Stopped) {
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
                    "lost the daemon on host " + branch.host() + ": " + howAgentEnded(),
                    "Find out whether it was killed, or the host or the connection to it went down.");
        }
    }

    @Override
    public void broken(String why) {
        if (!stopped) {
            fail(
                    "the daemon on host " + branch.host() + " " + why + ".",
                    "Check the host and its network. " + LaunchParams.SILENCE_TIMEOUT
                            + " sets how long it may be silent.");
        }
    }

    private void greetAndListen() {
        BufferedReader in = agent.inputReader(StandardCharsets.UTF_8);
        String version = readGreeting(in);
        if (version == null) {
            fail(
                    "cannot start a daemon on host " + branch.host() + ": " + howAgentEnded(),
                    "Check that " + agentName + " reaches it from "
                            + site.setup().host() + " without a prompt, and that it" + " has a JDK 25, and Verbena in "
                            + site.setup().prefix() + " (or give --prefix)." + treeHint());
        } else if (!version.equals(VerbenaVersion.NUMBER)) {
            fail(
                    "host " + branch.host() + " has Verbena " + version + " in "
                            + site.setup().prefix() + ", but mpirun is " + VerbenaVersion.NUMBER + ".",
                    "Install the same version on every host, or give --prefix.");
        } else {
            Link opened = new Link(in, agent.getOutputStream());
            opened.setPatience(site.settings().get(LaunchParams.SILENCE_TIMEOUT));
            link = opened;
            opened.send(site.setup().forChild(branch));
            opened.send(new Message.StartDaemons(branch.id(), branch.children()));
            opened.listen(this);
        }
    }

    private String treeHint() {
        return site.setup().id() == Branch.ROOT
                ? ""
                : " If only mpirun's host can log in to the others, set " + LaunchParams.NO_TREE + ".";
    }

    /** Skips what the remote shell prints first. Returns the daemon's version, or null if none answers. */
    private @Nullable String readGreeting(BufferedReader in) {
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.startsWith(Link.GREETING)) {
                    synchronized (lastWords) {
                        lastWords.clear();
                    }
                    return line.substring(Link.GREETING.length());
                }
                remember(line);
            }
        } catch (IOException e) {
            remember(e.toString());
        }
        return null;
    }

    private void limitStart() throws InterruptedException {
        int seconds = site.settings().get(LaunchParams.START_TIMEOUT);
        if (seconds > 0 && !ended.await(seconds, TimeUnit.SECONDS) && link == null) {
            fail(
                    "no daemon has answered from host " + branch.host() + " in " + seconds + " s." + quotation(),
                    "Check that " + agentName + " runs a command there without a prompt, or raise "
                            + LaunchParams.START_TIMEOUT + ".");
        }
    }

    private void readErrors() {
        try (BufferedReader errors = agent.errorReader(StandardCharsets.UTF_8)) {
            for (String line = errors.readLine(); line != null; line = errors.readLine()) {
                remember(line);
            }
        } catch (IOException e) {
            remember(e.toString());
        }
    }

    private void remember(String line) {
        synchronized (lastWords) {
            if (!line.isBlank() && lastWords.add(line) && lastWords.size() > QUOTED_LINES) {
                lastWords.removeFirst();
            }
        }
    }

    private String howAgentEnded() {
        try {
            boolean exited = agent.waitFor(EXIT_PATIENCE);
            errorReader.join(EXIT_PATIENCE);
            return agentName + (exited ? " exited with status " + agent.exitValue() : " closed its output") + "."
                    + quotation();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return quotation();
        }
    }

    private String quotation() {
        synchronized (lastWords) {
            return lastWords.isEmpty() ? "" : "\n  | " + String.join("\n  | ", lastWords);
        }
    }

    private void fail(String what, String fix) {
        if (!stopping || link != null) {
            site.send(new Message.Failure(1, Objects.requireNonNull(new VerbenaException(what, fix).getMessage())));
        }
        abandon();
    }

    private void abandon() {
        site.guard().end(agent);
        ended.countDown();
    }
}
