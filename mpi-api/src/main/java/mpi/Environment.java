package mpi;

import io.verbena.platform.jit.HotCode;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.runtime.diagnosis.CloseGuard;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Starts and ends the library, and knows the process's surroundings. */
final class Environment {
    private static final Object LOCK = new Object();
    private static volatile int threadLevel;
    private static volatile @Nullable Thread mainThread;

    private Environment() {}

    static void start(String @Nullable [] args, int level) throws MPIException {
        synchronized (LOCK) {
            if (Library.wasStarted()) {
                throw new MPIException(
                        Library.isRunning()
                                ? "MPI is initialized already"
                                : "MPI cannot be initialized again after Finalize");
            }
            if (level < MPI.THREAD_SINGLE || level > MPI.THREAD_MULTIPLE) {
                throw new MPIException(new MpiError(ErrorClass.ARG, level + " is none of the four thread levels"));
            }
            HotCode.prepare("io.verbena.platform");
            HotCode.prepare("io.verbena.spi");
            HotCode.prepare("io.verbena.runtime");
            HotCode.prepare("mpi");
            Instance instance = Instance.start();
            threadLevel = level;
            mainThread = Thread.currentThread();
            Library library = Library.open(instance, MPI.COMM_WORLD.errors);
            MPI.COMM_WORLD.communicator = library.communicators.world();
            MPI.COMM_WORLD.rename("MPI_COMM_WORLD");
            MPI.COMM_SELF.communicator = library.communicators.self();
            MPI.COMM_SELF.rename("MPI_COMM_SELF");
            describe(MPI.INFO_ENV.live(), args, instance);
            library.engine.enter();
            try {
                MPI.COMM_WORLD.collectives().prepare();
            } finally {
                library.engine.exit();
            }
            String parentPort = System.getenv(LauncherService.PARENT_PORT);
            if (parentPort != null) {
                Intercomm.meetParent(parentPort);
            }
        }
    }

    static void finish() throws MPIException {
        Library library = Library.get();
        if (!library.closeGuard.begin()) {
            return;
        }
        try {
            leaveJob();
        } catch (CloseGuard.GivenUp e) {
            // The application's exception goes on.
        } finally {
            library.closeGuard.end();
        }
    }

    private static void leaveJob() throws MPIException {
        Library library = Library.enter();
        try {
            // The standard lets libraries hook Finalize by an attribute on COMM_SELF, whose deleter may still call MPI.
            MPI.COMM_SELF.attributes.clear();
            MPI.COMM_WORLD.attributes.clear();
            OpenRequests.warnAtFinalize(library);
            library.communicators.agreeToFinalize();
            MPI.COMM_SELF.release(library);
            MPI.COMM_WORLD.release(library);
            library.close();
        } catch (MpiError e) {
            throw Library.raise(e);
        } finally {
            library.exit();
        }
    }

    static int threadLevel() {
        return threadLevel;
    }

    static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** The value of a predefined attribute, or null for any other key. */
    static @Nullable Object attribute(Instance instance, int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> instance.pml().maxTag();
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> instance.context().wireUp().appNumber();
            case MPI.LASTUSEDCODE -> Library.ERROR_CODES.last();
            case MPI.UNIVERSE_SIZE -> instance.context().wireUp().universeSize();
            default -> null;
        };
    }

    private static void describe(Map<String, String> info, String @Nullable [] args, Instance instance) {
        String size = Integer.toString(instance.context().wireUp().size());
        String[] sizes = Objects.requireNonNullElse(System.getenv("OMPI_APP_CTX_NUM_PROCS"), size)
                .split(" ");
        String command = System.getProperty("sun.java.command", "java");
        info.put("command", command.contains(" ") ? command.substring(0, command.indexOf(' ')) : command);
        if (args != null && args.length > 0) {
            info.put("argv", String.join(" ", args));
        }
        info.put("maxprocs", size);
        info.put("soft", size);
        info.put("ompi_np", String.join(" ", sizes));
        info.put("ompi_num_apps", Integer.toString(sizes.length));
        info.put("ompi_first_rank", firstRanks(sizes));
        info.put("host", instance.context().self().card().host());
        info.put("arch", System.getProperty("os.arch"));
        info.put("wdir", System.getProperty("user.dir"));
        info.put(
                "thread_level",
                "MPI_THREAD_"
                        .concat(List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE")
                                .get(threadLevel)));
    }

    /** The first rank of each part of the job, given the parts' sizes. */
    private static String firstRanks(String[] sizes) {
        StringJoiner firsts = new StringJoiner(" ");
        int first = 0;
        for (String size : sizes) {
            firsts.add(Integer.toString(first));
            first += Integer.parseInt(size);
        }
        return firsts.toString();
    }
}
