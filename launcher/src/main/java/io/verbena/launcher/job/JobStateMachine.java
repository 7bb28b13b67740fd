package io.verbena.launcher.job;

import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.daemon.Daemon;
import io.verbena.launcher.daemon.LaunchParams;
import io.verbena.launcher.daemon.Signals;
import io.verbena.launcher.daemon.Spawner;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Starter;
import io.verbena.launcher.link.Threads;
import io.verbena.launcher.placement.AppPlacement;
import io.verbena.launcher.placement.HostEntry;
import io.verbena.launcher.placement.JobMap;
import io.verbena.launcher.placement.PlacedRank;
import io.verbena.launcher.placement.Placement;
import io.verbena.launcher.placement.Scheduler;
import io.verbena.launcher.program.Api;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.ProgramException;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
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
public final class JobStateMachine {
    private static final int TIMEOUT_STATUS = 110;
    private static final int INQUIRY_POLL_MILLIS = 10;

    /** Leaves the steps of a launch once something has failed, or nothing is to be launched. */
    private static final class Aborted extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final JobRequest request;
    private final Settings settings;
    private final Map<String, String> environment;
    private final Spawner spawner;
    private final BlockingQueue<RmlMessage> inbox = new LinkedBlockingQueue<>();
    private final Map<Integer, String> topologies = new HashMap<>();
    private final Map<Integer, JobState> jobs = new HashMap<>();
    private final Set<String> warnings = new HashSet<>();
    private final DaemonTree tree = new DaemonTree();
    private final Queue<RmlMessage.ServiceCall> serviceCalls = new ArrayDeque<>();
    private final OutputForwarder iof;
    private final JobDiagnostics diagnostics;
    private volatile @Nullable Daemon root;
    private Starter starter = Starter.SHELL;
    private @Nullable SignalForwarder signals;
    private @Nullable StdinForwarder input;
    private @Nullable JobFaults faults;
    private RmlMessage.@Nullable Failure failure;
    private int stored;
    private boolean stopped;
    private boolean stopping;
    private volatile boolean interrupted;

    /** Takes mpirun's environment, and what starts the processes of its host. */
    public JobStateMachine(JobRequest request, Map<String, String> environment, Spawner spawner) {
        this.request = request;
        this.settings = request.settings();
        this.environment = environment;
        this.spawner = spawner;
        Consumer<RmlMessage> post = inbox::add;
        iof = new OutputForwarder(request.flags(), post);
        diagnostics = new JobDiagnostics(request, iof, this::send, post);
    }

    /** Returns mpirun's exit status, once nothing of the job is left. */
    public int run() throws InterruptedException {
        RmlMessage.Failure cause = runSilently();
        if (cause != null && !cause.text().isEmpty()) {
            iof.sayLast("mpirun: " + cause.text().stripTrailing() + "\n");
        }
        return cause == null ? 0 : cause.status();
    }

    /** Like {@link #run}, but returns the failure, if there is one, and does not show it. */
    public RmlMessage.@Nullable Failure runSilently() throws InterruptedException {
        for (String warning : request.warnings()) {
            warn("", warning);
        }
        limitTime(request.timeoutSeconds());
        try {
            serve(launch());
        } catch (VerbenaException e) {
            failFor(e);
        } catch (Aborted e) {
            // Any failure has been noted.
        }
        finish();
        return failure;
    }

    /** Whether any rank has called Init. */
    public boolean usedMpi() {
        return jobs.values().stream().anyMatch(JobState::usesMpi);
    }

    private DynamicsServer launch() throws InterruptedException {
        List<AppPlacement> apps = new ArrayList<>();
        for (JobRequest.App app : request.apps()) {
            apps.add(app.placement());
        }
        Placement placement = Placement.of(apps, settings, environment, LocalHost.name());
        for (String notice : placement.notices()) {
            if (!request.warnings().contains(notice)) {
                warn("", notice);
            }
        }
        JobMap map = mapAtOnce(placement);
        List<String> forwarded = Signals.forwarded(settings);
        starter = DaemonTree.starter(settings, placement.scheduler(), environment);
        Map<String, String> exports = exports(placement.scheduler());
        Map<String, String> ranksEnvironment = new HashMap<>(environment);
        ranksEnvironment.putAll(exports);
        Preloader preloader = new Preloader(ranksEnvironment, settings.get(Api.CHOICE));
        List<AppContext> programs = new ArrayList<>();
        for (JobRequest.App app : request.apps()) {
            programs.add(preloader.load(app));
        }

        root = new Daemon(
                new RmlMessage.Setup(
                        DaemonNode.ROOT,
                        localName(placement),
                        exports,
                        request.prefix(),
                        Installation.jdk(),
                        starter,
                        map == null),
                settings,
                spawner,
                inbox::add);
        signals = new SignalForwarder(root);
        map = prepareHosts(placement, map, preloader);
        if (request.flags().has(MpirunFlag.DO_NOT_LAUNCH)) {
            show(map, 1);
            throw new Aborted();
        }
        start(programs, map, request.inputRank());
        diagnostics.answerSignal();
        signals.install(forwarded, starter.isScheduler(), interruption -> {
            interrupted = true;
            inbox.add(interruption);
        });
        reportPid(request.flags().value(MpirunFlag.REPORT_PID));
        return new DynamicsServer(
                placement,
                preloader,
                ranksEnvironment,
                jobs,
                daemon -> lostDaemons().get(daemon),
                (spawn, spawned) -> start(spawned, prepareHosts(spawn, mapAtOnce(spawn), preloader), JobPlan.NONE));
    }

    /** Answers the ranks' questions, one at a time, until every job is over. */
    private void serve(DynamicsServer services) throws InterruptedException {
        while (true) {
            await(() -> !serviceCalls.isEmpty() || jobs.values().stream().allMatch(JobState::isOver));
            RmlMessage.ServiceCall ask = serviceCalls.poll();
            if (ask == null) {
                return;
            }
            send(new RmlMessage.ServiceReply(ask.daemon(), ask.job(), ask.rank(), services.answer(ask)));
        }
    }

    /** Returns null if the hosts must be asked for their topologies first. */
    private @Nullable JobMap mapAtOnce(Placement placement) {
        return placement.needsTopology() ? null : placement.map(_ -> Topology.discover(settings));
    }

    /** Brings daemons and files to a job's hosts, and maps the job unless that is done. */
    private JobMap prepareHosts(Placement placement, @Nullable JobMap map, Preloader preloader)
            throws InterruptedException {
        send(new RmlMessage.StartDaemons(
                DaemonNode.ROOT, tree.grow(map == null ? placement.hosts() : map.hosts(), settings, starter)));
        await(this::allDaemonsAreReady);
        if (faults != null) {
            faults.tellNewDaemons();
        }
        if (map == null && topologies.containsValue("")) {
            topologies.clear();
            send(new RmlMessage.Describe());
            await(this::allDaemonsAreReady);
        }
        JobMap mapped = map != null
                ? map
                : placement.map(host -> Topology.decode(topologies.getOrDefault(tree.idOf(host), "")), tree::idOf);
        preloader.send(tree.size(), piece -> {
            stored = piece.firstDaemon();
            send(piece);
            await(() ->
                    stored + lostDaemons().get(piece.firstDaemon(), tree.size()).cardinality() >= tree.size());
        });
        return mapped;
    }

    private boolean allDaemonsAreReady() {
        return topologies.size() + lostDaemons().cardinality() >= tree.size();
    }

    private BitSet lostDaemons() {
        return faults == null ? new BitSet() : faults.lostDaemons();
    }

    /** Only a job that asks for it pays for it. */
    private JobFaults faults() {
        if (faults == null) {
            faults =
                    new JobFaults(jobs, this::send, text -> iof.say("mpirun: " + text + "\n", true), diagnostics::lost);
        }
        return faults;
    }

    /** Returns the job's number. */
    private int start(List<AppContext> programs, JobMap map, int inputRank) {
        List<JobPlan.Proc> procs = new ArrayList<>();
        for (PlacedRank rank : map.ranks()) {
            if (faults != null && lostDaemons().get(tree.idOf(rank.host()))) {
                throw new VerbenaException(
                        "host " + rank.host().name() + " has been lost.", "Name another with the hint host.");
            }
            procs.add(new JobPlan.Proc(
                    tree.idOf(rank.host()), rank.app(), rank.cpus().toString()));
        }
        if (inputRank >= procs.size()) {
            throw new VerbenaException(
                    "--stdin names rank " + inputRank + ", but the job has " + procs.size() + " ranks.",
                    "Ranks count from 0.");
        }
        JobPlan plan = new JobPlan(jobs.size() + 1, programs, procs, map.universeSize(), inputRank);
        show(map, plan.number());
        diagnostics.jobStarts(plan.number(), map);
        jobs.put(plan.number(), new JobState(plan, map));
        send(new RmlMessage.Launch(plan));
        if (inputRank != JobPlan.NONE) {
            input = new StdinForwarder(plan, tree.size(), this::send);
        }
        return plan.number();
    }

    /** Ranks on other hosts get every variable of Open MPI, UCX, UCC and SHARP, the settings, and what the user exports; in a batch job, its environment too. */
    private Map<String, String> exports(Scheduler scheduler) {
        Map<String, String> exports = new HashMap<>(environment);
        boolean all = request.flags().has(MpirunFlag.FWD_ENVIRONMENT);
        exports.keySet()
                .removeIf(name -> !all
                        && !name.startsWith("OMPI_")
                        && !name.startsWith("UCX_")
                        && !name.startsWith("UCC_")
                        && !name.startsWith("SHARP_")
                        && !scheduler.givesEveryHost(name));
        exports.putAll(settings.environmentForRanks());
        return exports;
    }

    private void show(JobMap map, int job) {
        iof.say(map.display(job), false);
        iof.say(map.bindingReport(ProcessHandle.current().pid()), true);
    }

    private void reportPid(@Nullable String where) {
        if (where == null) {
            return;
        }
        String line = ProcessHandle.current().pid() + "\n";
        try {
            if (where.equals("-") || where.equals("+")) {
                iof.say(line, where.equals("+"));
            } else {
                Files.writeString(Path.of(where), line);
            }
        } catch (IOException e) {
            throw new VerbenaException("the file of --report-pid cannot be written: " + e, "Name another.", e);
        }
    }

    private static String localName(Placement placement) {
        for (HostEntry host : placement.hosts()) {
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
                String ranks = diagnostics.whereRanksAre();
                interrupted = true;
                inbox.add(new RmlMessage.Failure(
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
            throw new Aborted();
        }
    }

    private void handle(RmlMessage message) {
        if (message instanceof RmlMessage.Output output) {
            iof.show(output, job(output.job()).size());
        } else if (message instanceof RmlMessage.Credit) {
            send(message);
        } else if (message instanceof RmlMessage.Ready ready) {
            topologies.put(ready.daemon(), ready.topology());
            tree.runsOn(ready.daemon(), ready.machine());
        } else if (message instanceof RmlMessage.Stored) {
            stored++;
        } else if (message instanceof RmlMessage.Fence fence) {
            job(fence.job()).outlivesRanks = job(fence.job()).id != null;
            send(new RmlMessage.FenceDone(fence.job(), fence.values()));
        } else if (message instanceof RmlMessage.Registered registered) {
            job(registered.job()).registered(registered.inits());
            failFor(job(registered.job()).missingInit());
        } else if (message instanceof RmlMessage.Exited exited) {
            job(exited.job()).exited(exited);
            failFor(job(exited.job()).missingInit());
            diagnostics.review(jobs);
        } else if (message instanceof RmlMessage.InputTaken taken && input != null) {
            input.taken(taken.wanted());
        } else if (message instanceof RmlMessage.ServiceCall ask) {
            serviceCalls.add(ask);
        } else if (message instanceof RmlMessage.Reported reported) {
            diagnostics.take(reported);
            diagnostics.review(jobs);
        } else if (message instanceof RmlMessage.Signalled signal && signals != null) {
            signals.forwardOnce(signal.name());
        } else if (message instanceof RmlMessage.Warning warning) {
            warn(warning.source() + ": ", warning.text());
        } else if (message instanceof RmlMessage.Announced announced && !stopping) {
            faults().take(announced);
        } else if (message instanceof RmlMessage.RankLost loss) {
            // While everything is being stopped for a failure, the ranks' ends are no news.
            if (faults == null || failure != null || !faults.outlive(loss)) {
                fail(loss.failure());
            }
            diagnostics.review(jobs);
        } else if (message instanceof RmlMessage.DaemonsLost loss) {
            if (faults == null || failure != null || !faults.outlive(loss)) {
                fail(loss.failure());
            }
            loss.ids().forEach(topologies::remove);
        } else if (message instanceof RmlMessage.Failure cause) {
            fail(cause);
        } else if (message instanceof RmlMessage.Stopped) {
            stopped = true;
        }
    }

    private void warn(String source, String text) {
        if (!request.flags().has(MpirunFlag.QUIET)
                && (warnings.add(text) || !settings.get(LaunchParams.FOLD_WARNINGS))) {
            iof.say("mpirun: warning: " + source + text.stripTrailing() + "\n", true);
        }
    }

    private void failFor(@Nullable VerbenaException cause) {
        if (cause != null) {
            fail(new RmlMessage.Failure(ProgramException.statusOf(cause), String.valueOf(cause.getMessage())));
        }
    }

    private void fail(RmlMessage.Failure cause) {
        failure = failure == null ? cause : failure;
    }

    private void finish() throws InterruptedException {
        stopping = true;
        failure = failure == null && faults != null ? faults.verdict() : failure;
        if (input != null) {
            input.stop();
        }
        if (failure != null && SignalForwarder.isStatusOfEnding(failure.status())) {
            addWhereRanksWere(failure);
        }
        send(new RmlMessage.Stop());
        while (root != null && !stopped) {
            handle(inbox.take());
        }
        try {
            diagnostics.writeProfile();
        } catch (VerbenaException e) {
            failFor(e);
        }
        // A reader that has stalled is waited for, unless the user or the clock has asked for the end.
        iof.close(() -> interrupted);
        for (RmlMessage late : inbox) {
            if (late instanceof RmlMessage.Failure cause) {
                fail(cause);
            }
        }
    }

    private void addWhereRanksWere(RmlMessage.Failure cause) throws InterruptedException {
        if (jobs.values().stream().noneMatch(job -> job.usesMpi() && !job.isOver())) {
            return;
        }
        AtomicReference<String> ranks = new AtomicReference<>("");
        Thread query = Threads.start("inquiry", () -> ranks.set(diagnostics.whereRanksWere()));
        while (query.isAlive()) {
            RmlMessage message = inbox.poll(INQUIRY_POLL_MILLIS, TimeUnit.MILLISECONDS);
            if (message != null) {
                handle(message);
            }
        }
        failure =
                new RmlMessage.Failure(cause.status(), cause.text().stripTrailing() + "\n" + ranks.get(), cause.rank());
    }

    private JobState job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }

    private void send(RmlMessage message) {
        if (root != null) {
            root.receive(message);
        }
    }
}
