package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.topology.Topology;
import io.verbena.platform.wireup.FaultNotice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs one host's share of mpirun's jobs, and is a node in the tree of daemons: messages from above are passed down to
 * those they are for, and messages from below are passed up. mpirun's own host has one inside mpirun, as the root.
 */
public final class Daemon {
    private final DaemonContext context;
    private final PmiServer server;
    private final PreloadedFiles preloaded;
    private final OutputWindow window = new OutputWindow();
    private final List<ChildDaemon> children = new CopyOnWriteArrayList<>();
    private final Map<Integer, LocalJob> jobs = new ConcurrentHashMap<>();
    private final String machine;
    private boolean stopping;

    /**
     * Sets the host up, and says {@link RmlMessage.Ready}.
     *
     * @param up takes the messages for mpirun, from any thread, and must not block
     */
    public Daemon(RmlMessage.Setup setup, Settings settings, Spawner spawner, Consumer<RmlMessage> up) {
        context = new DaemonContext(setup, settings, new ProcessReaper(settings, spawner), up);
        server = new PmiServer(context);
        spawner.takePmiServer(server::serve);
        preloaded = new PreloadedFiles(context);
        machine = spawner.machine();
        sayReady(setup.describe());
    }

    /** Takes a message from above. Any thread may call. */
    public synchronized void receive(RmlMessage given) {
        RmlMessage message =
                given instanceof RmlMessage.FenceDone fence && context.setup().id() == DaemonNode.ROOT
                        ? new RmlMessage.FenceDone(
                                fence.job(), job(fence.job()).values().keep(fence.values()))
                        : given;
        int addressee = message.addressee();
        if (message instanceof RmlMessage.Stop) {
            stop();
            return;
        }
        // This host goes first: a child may answer at once, and its answer must find the job known here.
        if (!stopping
                && (addressee == RmlMessage.EVERY_DAEMON
                        || addressee == context.setup().id())) {
            handle(message);
        }
        for (ChildDaemon child : children) {
            if (addressee == RmlMessage.EVERY_DAEMON || child.routesTo(addressee)) {
                child.send(message);
            }
        }
    }

    /** Stops this process, as the default action of SIGTSTP would have. */
    public void suspendThisProcess() {
        context.reaper().suspendThisProcess();
    }

    /** A daemon that was started for a spawn knows nothing of earlier jobs. */
    private void handle(RmlMessage message) {
        if (message instanceof RmlMessage.Credit credit) {
            window.release(credit.weight());
        } else if (message instanceof RmlMessage.FenceDone fence && jobs.containsKey(fence.job())) {
            job(fence.job()).values().finishFence(fence.values());
        } else if (message instanceof RmlMessage.Fetched block) {
            job(block.job()).values().fetched(block.block(), block.values());
        } else if (message instanceof RmlMessage.Input input && jobs.containsKey(input.job())) {
            Threads.start("input", () -> job(input.job()).feed(input.bytes()));
        } else if (message instanceof RmlMessage.Launch launch) {
            launch(launch.plan());
        } else if (message instanceof RmlMessage.StartDaemons start) {
            startChildren(start.nodes());
        } else if (message instanceof RmlMessage.FileChunk chunk
                && context.setup().id() >= chunk.firstDaemon()) {
            Threads.start("file", () -> preloaded.store(chunk));
        } else if (message instanceof RmlMessage.ServiceReply answer) {
            job(answer.job()).answer(answer);
        } else if (message instanceof RmlMessage.Control control) {
            server.control(control.command());
            if (control.command() == ControlMessage.INQUIRE) {
                jobs.values().forEach(job -> job.ranks().forEach(LocalProc::answerIfOutsideMpi));
            }
        } else if (message instanceof RmlMessage.Notice news) {
            if (news.notice().kind() == FaultNotice.Kind.LOST && jobs.containsKey(news.job())) {
                job(news.job()).lose(news.notice().rank());
            }
            server.tell(news.notice());
        } else if (message instanceof RmlMessage.Describe) {
            sayReady(true);
        } else if (message instanceof RmlMessage.Signal signal) {
            if (signal.once()) {
                context.reaper().signalRanksOnce(signal.name());
            } else {
                context.reaper().signalRanks(signal.name());
            }
        }
    }

    private void sayReady(boolean withTopology) {
        context.send(new RmlMessage.Ready(
                context.setup().id(),
                machine,
                withTopology ? Topology.discover(context.settings()).encode() : ""));
    }

    private void fromChild(RmlMessage message) {
        if (message instanceof RmlMessage.Fence fence) {
            for (ChildDaemon child : children) {
                if (child.routesTo(fence.daemon())) {
                    job(fence.job()).values().childArrives(child, fence.values());
                }
            }
        } else if (message instanceof RmlMessage.Fetch fetch) {
            serve(fetch);
        } else {
            context.send(message);
        }
    }

    /** Under the lock of {@link #receive}, so that no block from before a fence follows that fence down. */
    private synchronized void serve(RmlMessage.Fetch fetch) {
        job(fetch.job()).values().fetch(fetch.block(), values -> {
            for (ChildDaemon child : children) {
                if (child.routesTo(fetch.daemon())) {
                    child.send(new RmlMessage.Fetched(fetch.daemon(), fetch.job(), fetch.block(), values));
                }
            }
        });
    }

    private void startChildren(List<DaemonNode> nodes) {
        try {
            for (DaemonNode node : nodes) {
                ChildDaemon child = new ChildDaemon(context, node, this::fromChild);
                children.add(child);
                child.connect();
            }
        } catch (VerbenaException e) {
            context.fail(e);
        }
    }

    private void launch(JobPlan plan) {
        LocalJob job = new LocalJob(context, window, plan, children);
        jobs.put(plan.number(), job);
        Threads.start("launch", () -> job.start(server, preloaded));
    }

    private LocalJob job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }

    private void stop() {
        if (!stopping) {
            stopping = true;
            for (ChildDaemon child : children) {
                child.stop();
            }
            Threads.start("stop", this::cleanUp);
        }
    }

    private void cleanUp() throws InterruptedException {
        List<LocalProc> ranks = new ArrayList<>();
        for (LocalJob job : jobs.values()) {
            job.stopStarting();
            ranks.addAll(job.ranks());
        }
        for (LocalProc rank : ranks) {
            if (rank.isInMpi()) {
                server.control(ControlMessage.DISMISS);
                break;
            }
        }
        context.reaper().signalRanks("TERM");
        context.reaper().signalRanks("CONT");
        long deadline =
                System.nanoTime() + TimeUnit.SECONDS.toNanos(context.settings().get(LaunchParams.KILL_DELAY));
        for (LocalProc rank : ranks) {
            rank.endBy(deadline);
        }
        for (LocalProc rank : ranks) {
            rank.awaitOutput();
        }
        for (ChildDaemon child : children) {
            child.awaitEnd();
        }
        server.close();
        context.reaper().close();
        context.send(new RmlMessage.Stopped());
    }
}
