package io.verbena.runtime;

import io.verbena.mca.Log;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.diagnosis.CloseGuard;
import io.verbena.runtime.diagnosis.LeakCheck;
import io.verbena.runtime.diagnosis.Watchdog;
import io.verbena.runtime.dynamic.DynamicProcesses;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.instance.InstanceDeclarations;
import io.verbena.runtime.io.IoRuntime;
import io.verbena.runtime.object.ObjectCodec;
import io.verbena.runtime.op.ArrayFunction;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.osc.OscRuntime;
import io.verbena.runtime.p2p.BufferedSends;
import io.verbena.runtime.p2p.EagerSends;
import io.verbena.runtime.p2p.Requests;
import io.verbena.runtime.partitioned.PartitionedTransfers;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.wireup.WireUps;
import java.net.Socket;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank of one job, from Init or its first session until it leaves the job. Several may live in one JVM. An API's call goes:
 *
 * <pre>{@code
 * runtime.enter();
 * try {
 *     ...
 * } catch (MpiError e) {
 *     throw errors.raise(e);
 * } finally {
 *     runtime.exit();
 * }
 * }</pre>
 */
@Hot
public final class MpiRuntime {
    /** A field, since every call on a request needs it. */
    public final Requests requests;

    /** Null until a tool asks for events. */
    @Nullable
    EventLog events;

    final Instance instance;
    final BufferedSends bufferedSends;
    private final ProgressEngine engine;
    private final Communicators communicators;
    private final Watchdog watchdog;
    private final Packing packing;
    private final CommHandle world;
    private final CommHandle self;
    private @Nullable Sessions sessions;
    private boolean finishing;
    private @Nullable DynamicProcesses dynamic;
    private @Nullable OscRuntime windows;
    private @Nullable IoRuntime files;
    private @Nullable EagerSends eagerSends;
    private @Nullable ObjectCodec objectCodec;
    private @Nullable PersistentDriver persistent;
    private @Nullable PartitionedTransfers partitioned;

    /** A collective call that ends something. */
    public interface Closing<X extends Exception> {
        void run() throws X;
    }

    private MpiRuntime(Instance instance) {
        this.instance = instance;
        engine = instance.engine();
        communicators = new Communicators(instance);
        requests = new Requests(instance, communicators.failures());
        bufferedSends = new BufferedSends(engine, settings());
        packing = new Packing(instance.buffers());
        watchdog = new Watchdog(instance, communicators);
        world = new CommHandle(this, communicators.world(), null);
        self = new CommHandle(this, communicators.self(), null);
        instance.onPeerLost(communicators.failures());
        communicators.joinCollectives();
        world.collectives().prepare();
    }

    /**
     * Joins the job that this process was started in, and ties the two: an uncaught exception or an early exit ends the job.
     *
     * @param exit ends the process with a status, when the job must end
     */
    public static MpiRuntime ofProcess(IntConsumer exit) {
        HotCode.prepare("io.verbena.platform");
        HotCode.prepare("io.verbena.spi");
        HotCode.prepare("io.verbena.runtime");
        HotCode.prepare("mpi");
        Settings settings;
        WireUp wireUp;
        try {
            settings = Settings.load();
            wireUp = WireUps.connect(settings);
        } catch (VerbenaException e) {
            System.err.println(Log.origin() + " " + e.getMessage());
            exit.accept(1);
            throw e;
        }
        MpiRuntime runtime = new MpiRuntime(Instance.start(settings, wireUp, exit, true));
        runtime.engine.startHelper();
        runtime.watchdog.start();
        return runtime;
    }

    /** Joins a job, and leaves the process alone. If {@code exit} returns, the call that ended the job throws an {@link Error}. */
    public static MpiRuntime open(Settings settings, WireUp wireUp, IntConsumer exit) {
        MpiRuntime runtime = new MpiRuntime(Instance.start(settings, wireUp, exit, false));
        runtime.engine.startHelper();
        return runtime;
    }

    /** Takes the progress token, which every other call needs unless it only reads a constant. Calls nest. */
    public void enter() {
        engine.enterCall();
    }

    public void exit() {
        engine.exitCall();
    }

    public CommHandle world() {
        return world;
    }

    public CommHandle self() {
        return self;
    }

    /** Whether mpirun or another launcher has started this process. Otherwise it would be a job of its own. */
    public static boolean hasLauncher() {
        return WireUps.hasLauncher();
    }

    /** The port at which a spawned job's {@link #world()} must connect to its parent; null in any other job. */
    public static @Nullable String parentPort() {
        return System.getenv(LauncherService.PARENT_PORT);
    }

    /** Collective. Leaves the job, and gives the handler any error that no call has reported, while it can still end the job. */
    public void finish(Consumer<MpiError> handler) {
        finishing = true;
        if (instance.isChecked()) {
            new LeakCheck(instance, communicators).warn(requests.unfinished());
        }
        communicators.agreeToFinalize();
        self.free();
        world.free();
        bufferedSends.drain();
        requests.close();
        if (dynamic != null) {
            dynamic.close();
        }
        communicators.collectives().leave();
        instance.finish(() -> {
            MpiError error = communicators.failures().unreported();
            error = error != null ? error : communicators.collectives().strays().lastError();
            // A fault leaves losses and strays behind as a matter of course.
            if (error != null && !instance.isFaultTolerant()) {
                handler.accept(error);
            }
        });
        watchdog.finish();
        if (dynamic != null) {
            dynamic.leave();
        }
    }

    /**
     * Runs Finalize, or the end of a window or a file, and keeps it from hiding an exception that is on its way. Call without
     * the token.
     */
    public <X extends Exception> void closing(Closing<X> call) throws X {
        CloseGuard guard = watchdog.closeGuard();
        if (guard.begin()) {
            try {
                call.run();
            } catch (CloseGuard.GivenUp e) {
                // The application's exception goes on.
            } finally {
                guard.end();
            }
        }
    }

    /** Ends the job. Write {@code throw runtime.abort(...)}. */
    public Error abort(int status, String message) {
        watchdog.closeGuard().yieldToException(status, message);
        return instance.abort(status, message);
    }

    /** Ends the job for an error on a handle whose errors are fatal, and shows the application's stack. */
    public Error abort(int status, Object handle, Exception error, String fix) {
        return abort(status, FatalReport.of(handle, error, fix));
    }

    /** The process's account of buffered sends. */
    public BufferedSends bufferedSends() {
        return bufferedSends;
    }

    /** Allows buffered sends so many bytes in flight. */
    public void attachBuffer(Object buffer, long bytes) {
        bufferedSends.attach(buffer, bytes);
    }

    /** Waits for every buffered message to leave, and returns what was attached. */
    public @Nullable Object detachBuffer() {
        return bufferedSends.detach();
    }

    public Packing packing() {
        return packing;
    }

    public EagerSends eagerSends() {
        if (eagerSends == null) {
            eagerSends = new EagerSends(instance, requests);
        }
        return eagerSends;
    }

    /** Makes a reduction of a function whose arrays hold one primitive, such as {@code int.class}. */
    public ReduceOp reductionOf(ArrayFunction function, Class<?> primitive, boolean commutative) {
        return new ArrayReduction(instance.buffers(), primitive, function, commutative);
    }

    /** Whether the user allows the process to exit without Finalize. */
    public boolean mayExitWithoutFinalize() {
        return settings().get(InstanceDeclarations.EXIT_WITHOUT_SYNC);
    }

    /** Has the API's Finalize called when the process exits, unless the application calls it. */
    public void finalizeAtExit(Runnable finalize) {
        instance.finalizeAtExit(finalize, null);
    }

    ObjectCodec objectCodec() {
        if (objectCodec == null) {
            objectCodec = new ObjectCodec(instance.context().self());
        }
        return objectCodec;
    }

    /** The sessions of this process. From the first call on, it should stay in the job until it exits. */
    public Sessions sessions() {
        if (finishing) {
            throw new MpiError(ErrorClass.SESSION, "the process is leaving the job; open the session before Finalize");
        }
        if (sessions == null) {
            sessions = new Sessions(this, communicators);
        }
        return sessions;
    }

    /** Whether Finalize must leave the process in the job, for the sake of sessions. */
    public boolean outlivesFinalize() {
        return sessions != null || settings().get(InstanceDeclarations.SESSIONS_AFTER_FINALIZE);
    }

    /** The events of MPI_T. Any thread may call. */
    public EventLog events() {
        engine.enter();
        try {
            if (events == null) {
                events = new EventLog(instance);
            }
            return events;
        } finally {
            engine.exit();
        }
    }

    public JobInfo job() {
        return new JobInfo(instance);
    }

    public Settings settings() {
        return instance.context().settings();
    }

    public PerfVariables performanceVariables() {
        return instance.context().perfVariables();
    }

    /** Ports and published names. */
    public DynamicProcesses dynamic() {
        if (dynamic == null) {
            dynamic = new DynamicProcesses(instance, communicators);
        }
        return dynamic;
    }

    /** Meets the process at the other end of a connected socket, which makes the same call. */
    public CommHandle join(Socket socket) {
        return new CommHandle(this, dynamic().join(socket), null);
    }

    PersistentDriver persistent() {
        if (persistent == null) {
            persistent = new PersistentDriver(instance.context().progress());
        }
        return persistent;
    }

    PartitionedTransfers partitioned() {
        if (partitioned == null) {
            partitioned =
                    new PartitionedTransfers(persistent(), instance.context().progress());
        }
        return partitioned;
    }

    OscRuntime windows() {
        if (windows == null) {
            windows = new OscRuntime(instance);
        }
        return windows;
    }

    IoRuntime files() {
        if (files == null) {
            files = new IoRuntime(instance);
        }
        return files;
    }
}
