package io.verbena.launcher.daemon;

import io.verbena.launcher.link.Branch;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.topology.Topology;
import java.util.ArrayList;
import java.util.BitSet;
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
    private final Site site;
    private final PmiServer server;
    private final ShippedFiles shipped;
    private final OutputWindow window = new OutputWindow();
    private final List<ChildDaemon> children = new CopyOnWriteArrayList<>();
    private final Map<Integer, LocalJob> jobs = new ConcurrentHashMap<>();
    private boolean stopping;

    /**
     * Sets the host up, and says {@link Message.Ready}.
     *
     * @param up takes the messages for mpirun, from any thread, and must not block
     */
    public Daemon(Message.Setup setup, Settings settings, Spawner spawner, Consumer<Message> up) {
        site = new Site(setup, settings, new Guard(settings, spawner), up);
        server = new PmiServer(site);
        shipped = new ShippedFiles(site);
        sayReady(setup.describe());
    }

    /** Takes a message from above. Any thread may call. */
    public synchronized void receive(Message message) {
        int addressee = message.addressee();
        if (message instanceof Message.Stop) {
            stop();
            return;
        }
        // This host goes first: a child may answer at once, and its answer must find the job known here.
        if (!stopping
                && (addressee == Message.EVERY_DAEMON
                        || addressee == site.setup().id())) {
            handle(message);
        }
        for (ChildDaemon child : children) {
            if (addressee == Message.EVERY_DAEMON || child.leadsTo(addressee)) {
                child.send(message);
            }
        }
    }

    /** Stops this process, as the default action of SIGTSTP would have. */
    public void suspendThisProcess() {
        site.guard().suspendThisProcess();
    }

    /** A daemon that was started for a spawn knows nothing of earlier jobs. */
    private void handle(Message message) {
        if (message instanceof Message.Credit credit) {
            window.release(credit.weight());
        } else if (message instanceof Message.FenceDone fence && jobs.containsKey(fence.job())) {
            job(fence.job()).values().finishFence(fence.values());
        } else if (message instanceof Message.Input input && jobs.containsKey(input.job())) {
            Threads.start("input", () -> job(input.job()).feed(input.bytes()));
        } else if (message instanceof Message.Launch launch) {
            launch(launch.plan());
        } else if (message instanceof Message.StartDaemons start) {
            startChildren(start.branches());
        } else if (message instanceof Message.FilePiece piece && site.setup().id() >= piece.firstDaemon()) {
            Threads.start("file", () -> shipped.store(piece));
        } else if (message instanceof Message.Answer answer) {
            job(answer.job()).answer(answer);
        } else if (message instanceof Message.Summon summon) {
            server.summon(summon.summons());
            if (summon.summons() == ControlMessage.INQUIRE) {
                jobs.values().forEach(job -> job.ranks().forEach(Rank::answerIfOutsideMpi));
            }
        } else if (message instanceof Message.Describe) {
            sayReady(true);
        } else if (message instanceof Message.Signal signal) {
            site.guard().signalRanks(signal.name());
        }
    }

    private void sayReady(boolean withTopology) {
        site.send(new Message.Ready(
                site.setup().id(),
                withTopology ? Topology.discover(site.settings()).encode() : ""));
    }

    private void fromChild(Message message) {
        if (message instanceof Message.Fence fence) {
            job(fence.job()).values().childArrives(fence.values());
        } else {
            site.send(message);
        }
    }

    private void startChildren(List<Branch> branches) {
        try {
            for (Branch branch : branches) {
                ChildDaemon child = new ChildDaemon(site, branch, this::fromChild);
                children.add(child);
                child.connect();
            }
        } catch (VerbenaException e) {
            site.fail(e);
        }
    }

    private void launch(JobPlan plan) {
        BitSet used = new BitSet();
        for (JobPlan.Seat seat : plan.ranks()) {
            used.set(seat.daemon());
        }
        int childrenWithRanks = 0;
        for (ChildDaemon child : children) {
            childrenWithRanks += used.stream().anyMatch(child::leadsTo) ? 1 : 0;
        }
        LocalJob job = new LocalJob(site, window, plan, childrenWithRanks);
        jobs.put(plan.number(), job);
        Threads.start("launch", () -> job.start(server, shipped));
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
        List<Rank> ranks = new ArrayList<>();
        for (LocalJob job : jobs.values()) {
            job.stopStarting();
            ranks.addAll(job.ranks());
        }
        for (Rank rank : ranks) {
            if (rank.isInMpi()) {
                server.summon(ControlMessage.DISMISS);
                break;
            }
        }
        site.guard().signalRanks("TERM");
        site.guard().signalRanks("CONT");
        long deadline =
                System.nanoTime() + TimeUnit.SECONDS.toNanos(site.settings().get(LaunchParams.KILL_DELAY));
        for (Rank rank : ranks) {
            rank.endBy(deadline);
        }
        for (Rank rank : ranks) {
            rank.awaitOutput();
        }
        for (ChildDaemon child : children) {
            child.awaitEnd();
        }
        server.close();
        site.guard().close();
        site.send(new Message.Stopped());
    }
}
