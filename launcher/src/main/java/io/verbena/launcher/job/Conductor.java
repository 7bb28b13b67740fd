package io.verbena.launcher.job;

import io.verbena.launcher.cli.Request;
import io.verbena.launcher.daemon.Daemon;
import io.verbena.launcher.daemon.LaunchParams;
import io.verbena.launcher.daemon.Spawner;
import io.verbena.launcher.link.Branch;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Program;
import io.verbena.launcher.link.Threads;
import io.verbena.launcher.placement.Host;
import io.verbena.launcher.placement.JobMap;
import io.verbena.launcher.placement.Part;
import io.verbena.launcher.placement.PlacedRank;
import io.verbena.launcher.placement.Placement;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.ProgramException;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.topology.Topology;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs what the user asked for, from the start of the daemons to the exit status.
 *
 * <p>All that happens elsewhere arrives as a message in one queue, which the calling thread works through. The first
 * failure decides the status and is the only one shown, after the last of the ranks' output: the rest are its effects.
 */
public final class Conductor {
    private static final int TIMEOUT_STATUS = 110;
    private static final int INQUIRY_POLL_MILLIS = 10;

    /** Leaves the steps of a launch once something has failed. */
    private static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Request request;
    private final Settings settings;
    private final Map<String, String> environment;
    private final Spawner spawner;
    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
    private final Map<Integer, String> topologies = new HashMap<>();
    private final Map<Integer, JobState> jobs = new HashMap<>();
    private final Set<String> warnings = new HashSet<>();
    private final DaemonTree tree = new DaemonTree();
    private final Queue<Message.Ask> questions = new ArrayDeque<>();
    private final Display display;
    private final Findings findings;
    private volatile @Nullable Daemon root;
    private @Nullable InputFeeder input;
    private Message.@Nullable Failure failure;
    private int stored;
    private boolean stopped;
    private volatile boolean hurried;

    /** Takes mpirun's environment, and what starts the processes of its host. */
    public Conductor(Request request, Map<String, String> environment, Spawner spawner) {
        this.request = request;
        this.settings = request.settings();
        this.environment = environment;
        this.spawner = spawner;
        Consumer<Message> post = inbox::add;
        display = new Display(request.display(), post);
        findings = new Findings(request, display, this::send, post);
    }

    /** Returns mpirun's exit status, once nothing of the job is left. */
    public int run() throws InterruptedException {
        for (String warning : request.warnings()) {
            warn("", warning);
        }
        limitTime(request.timeoutSeconds());
        try {
            serve(launch());
        } catch (VerbenaException e) {
            failFor(e);
        } catch (Ended e) {
            // The failure has been noted.
        }
        return finish();
    }

    private Services launch() throws InterruptedException {
        List<Part> parts = new ArrayList<>();
        for (Request.App app : request.apps()) {
            parts.add(app.placement());
        }
        Placement placement = Placement.of(parts, settings, environment, LocalHost.name());
        JobMap map = mapAtOnce(placement);
        List<String> forwarded = SignalRelay.forwarded(settings);
        Map<String, String> exports = exports();
        Map<String, String> ranksEnvironment = new HashMap<>(environment);
        ranksEnvironment.putAll(exports);
        Cargo cargo = new Cargo(ranksEnvironment);
        List<Program> programs = new ArrayList<>();
        for (Request.App app : request.apps()) {
            programs.add(cargo.load(app));
        }

        root = new Daemon(
                new Message.Setup(
                        Branch.ROOT,
                        localName(placement),
                        exports,
                        request.prefix(),
                        Installation.jdk(),
                        DaemonTree.usesSrun(settings, placement.scheduler()),
                        map == null),
                settings,
                spawner,
                inbox::add);
        start(programs, reach(placement, map, cargo), request.inputRank());
        findings.answerSignal();
        SignalRelay.install(forwarded, Objects.requireNonNull(root), interruption -> {
            hurried = true;
            inbox.add(interruption);
        });
        return new Services(
                placement,
                cargo,
                ranksEnvironment,
                jobs,
                (spawn, spawned) -> start(spawned, reach(spawn, mapAtOnce(spawn), cargo), JobPlan.NONE));
    }

    /** Answers the ranks' questions, one at a time, until every job is over. */
    private void serve(Services services) throws InterruptedException {
        while (true) {
            await(() -> !questions.isEmpty() || jobs.values().stream().allMatch(JobState::isOver));
            Message.Ask ask = questions.poll();
            if (ask == null) {
                return;
            }
            send(new Message.Answer(ask.daemon(), ask.job(), ask.rank(), services.answer(ask)));
        }
    }

    /** Returns null if the hosts must be asked for their topologies first. */
    private @Nullable JobMap mapAtOnce(Placement placement) {
        return placement.needsTopology() ? null : placement.map(_ -> Topology.discover(settings));
    }

    /** Brings daemons and files to a job's hosts, and maps the job unless that is done. */
    private JobMap reach(Placement placement, @Nullable JobMap map, Cargo cargo) throws InterruptedException {
        send(new Message.StartDaemons(Branch.ROOT, tree.grow(map == null ? placement.hosts() : map.hosts(), settings)));
        await(() -> topologies.size() == tree.size());
        if (map == null && topologies.containsValue("")) {
            topologies.clear();
            send(new Message.Describe());
            await(() -> topologies.size() == tree.size());
        }
        JobMap mapped = map != null
                ? map
                : placement.map(host -> Topology.decode(topologies.getOrDefault(tree.idOf(host), "")));
        cargo.send(tree.size(), piece -> {
            stored = piece.firstDaemon();
            send(piece);
            await(() -> stored == tree.size());
        });
        return mapped;
    }

    /** Returns the job's number. */
    private int start(List<Program> programs, JobMap map, int inputRank) {
        List<JobPlan.Seat> seats = new ArrayList<>();
        for (PlacedRank rank : map.ranks()) {
            seats.add(new JobPlan.Seat(
                    tree.idOf(rank.host()), rank.part(), rank.cpus().toString()));
        }
        if (inputRank >= seats.size()) {
            throw new VerbenaException(
                    "--stdin names rank " + inputRank + ", but the job has " + seats.size() + " ranks.",
                    "Ranks count from 0.");
        }
        JobPlan plan = new JobPlan(jobs.size() + 1, programs, seats, map.universeSize(), inputRank);
        display.say(map.display(plan.number()), false);
        display.say(map.bindingReport(ProcessHandle.current().pid()), true);
        findings.jobStarts(plan.number(), map);
        jobs.put(plan.number(), new JobState(plan, map));
        send(new Message.Launch(plan));
        if (inputRank != JobPlan.NONE) {
            input = new InputFeeder(plan, tree.size(), this::send);
        }
        return plan.number();
    }

    /** Ranks on other hosts get every {@code OMPI_*} and {@code UCX_*} variable, the settings, and what the user exports. */
    private Map<String, String> exports() {
        Map<String, String> exports = new HashMap<>(environment);
        exports.keySet().removeIf(name -> !name.startsWith("OMPI_") && !name.startsWith("UCX_"));
        exports.putAll(settings.environmentForRanks());
        return exports;
    }

    private static String localName(Placement placement) {
        for (Host host : placement.hosts()) {
            if (host.local()) {
                return host.name();
            }
        }
        return LocalHost.name();
    }

    private void limitTime(int seconds) {
        if (seconds > 0) {
            Threads.start("timeout", () -> {
                Thread.sleep(Duration.ofSeconds(seconds));
                String ranks = findings.whereRanksAre();
                hurried = true;
                inbox.add(new Message.Failure(
                        TIMEOUT_STATUS,
                        "the job has reached its time limit of " + seconds + " s, from --timeout or MPIEXEC_TIMEOUT.\n"
                                + ranks));
            });
        }
    }

    private void await(BooleanSupplier done) throws InterruptedException {
        while (failure == null && !done.getAsBoolean()) {
            handle(inbox.take());
        }
        if (failure != null) {
            throw new Ended();
        }
    }

    private void handle(Message message) {
        if (message instanceof Message.Output output) {
            display.show(output, job(output.job()).size());
        } else if (message instanceof Message.Credit) {
            send(message);
        } else if (message instanceof Message.Ready ready) {
            topologies.put(ready.daemon(), ready.topology());
        } else if (message instanceof Message.Stored) {
            stored++;
        } else if (message instanceof Message.Fence fence) {
            send(new Message.FenceDone(fence.job(), fence.values()));
        } else if (message instanceof Message.Joined joined) {
            job(joined.job()).joined(joined.inits());
            failFor(job(joined.job()).desertion());
        } else if (message instanceof Message.Exited exited) {
            job(exited.job()).exited(exited);
            failFor(job(exited.job()).desertion());
            findings.review(jobs);
        } else if (message instanceof Message.InputTaken taken && input != null) {
            input.taken(taken.wanted());
        } else if (message instanceof Message.Ask ask) {
            questions.add(ask);
        } else if (message instanceof Message.Reported reported) {
            findings.take(reported);
            findings.review(jobs);
        } else if (message instanceof Message.Warning warning) {
            warn(warning.source() + ": ", warning.text());
        } else if (message instanceof Message.Failure cause) {
            fail(cause);
        } else if (message instanceof Message.Stopped) {
            stopped = true;
        }
    }

    private void warn(String source, String text) {
        if (!request.display().quiet() && (warnings.add(text) || !settings.get(LaunchParams.FOLD_WARNINGS))) {
            display.say("mpirun: warning: " + source + text.stripTrailing() + "\n", true);
        }
    }

    private void failFor(@Nullable VerbenaException cause) {
        if (cause != null) {
            fail(new Message.Failure(ProgramException.statusOf(cause), String.valueOf(cause.getMessage())));
        }
    }

    private void fail(Message.Failure cause) {
        failure = failure == null ? cause : failure;
    }

    private int finish() throws InterruptedException {
        if (input != null) {
            input.stop();
        }
        if (failure != null && SignalRelay.isStatusOfEnding(failure.status())) {
            addWhereRanksWere(failure);
        }
        send(new Message.Stop());
        while (root != null && !stopped) {
            handle(inbox.take());
        }
        try {
            findings.writeProfile();
        } catch (VerbenaException e) {
            failFor(e);
        }
        // A reader that has stalled is waited for, unless the user or the clock has asked for the end.
        display.close(() -> hurried);
        for (Message late : inbox) {
            if (late instanceof Message.Failure cause) {
                fail(cause);
            }
        }
        if (failure != null && !failure.text().isEmpty()) {
            display.sayLast("mpirun: " + failure.text().stripTrailing() + "\n");
        }
        return failure == null ? 0 : failure.status();
    }

    private void addWhereRanksWere(Message.Failure cause) throws InterruptedException {
        if (jobs.values().stream().noneMatch(job -> job.usesMpi() && !job.isOver())) {
            return;
        }
        AtomicReference<String> ranks = new AtomicReference<>("");
        Thread inquiry = Threads.start("inquiry", () -> ranks.set(findings.whereRanksWere()));
        while (inquiry.isAlive()) {
            Message message = inbox.poll(INQUIRY_POLL_MILLIS, TimeUnit.MILLISECONDS);
            if (message != null) {
                handle(message);
            }
        }
        failure = new Message.Failure(cause.status(), cause.text().stripTrailing() + "\n" + ranks.get());
    }

    private JobState job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }

    private void send(Message message) {
        if (root != null) {
            root.receive(message);
        }
    }
}
