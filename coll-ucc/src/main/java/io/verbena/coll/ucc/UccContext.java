package io.verbena.coll.ucc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.spi.coll.Offload;
import io.verbena.spi.coll.OffloadTeam;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.ucx.UcxLogHandler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's UCC library and context. The context spans the job, since SHARP and UCC's hierarchy take no other. */
public final class UccContext implements Offload {
    private static final int API_MAJOR = 1;
    private static final int API_MINOR = 0;
    private static final String FIX =
            "Check coll_ucc_cls and the UCC_ and UCX_ variables against ucc_info -c and ucx_info -d,"
                    + " and the limit of ulimit -l.";

    @SuppressWarnings("NullAway.Init") // Set by load.
    private NativeLibrary ucc;

    @SuppressWarnings("NullAway.Init") // Set by connect.
    private UccErrorWatch errors;

    private @Nullable UccBootstrap bootstrap;
    private long library;
    private long context;
    private long progress;

    /** Called by {@link java.util.ServiceLoader}. */
    public UccContext() {}

    @Override
    public String load(ProcessContext process, String folder, String layers) {
        ucc = UccLibrary.open(folder);
        progress = ucc.address("ucc_context_progress");
        try {
            withLog(process, () -> {
                initialize(layers);
                UccNetwork.confine(process);
            });
        } catch (VerbenaException e) {
            close();
            throw e;
        }
        return "UCC " + ucc.string("ucc_get_version_string");
    }

    /** UCX says only in its log why it cannot start. What a step that succeeds has logged becomes warnings. */
    private void withLog(ProcessContext process, Runnable step) {
        UcxLogHandler log = new UcxLogHandler(ucc, process, FIX);
        try (var _ = log.listen()) {
            step.run();
        } catch (VerbenaException e) {
            String logged = String.join("; ", new LinkedHashSet<>(log.lines()));
            throw logged.isEmpty() ? e : new VerbenaException(e.what() + " It says: " + logged + ".", e.fix(), e);
        }
        new LinkedHashSet<>(log.lines()).forEach(line -> process.warn("UCC: " + line));
    }

    private void initialize(String layers) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(JAVA_LONG);
            check("read its settings", ucc.call("ucc_lib_config_read", 0, 0, handle));
            long config = handle.get(JAVA_LONG, 0);
            try {
                if (!layers.isEmpty()) {
                    check("use coll_ucc_cls = " + layers, ucc.call("ucc_lib_config_modify", config, "CLS", layers));
                }
                MemorySegment parameters = arena.allocate(UccAbi.STRUCTURE_ROOM, Long.BYTES);
                parameters.set(JAVA_LONG, UccAbi.UCC_LIB_PARAMS__MASK, UccAbi.UCC_LIB_PARAM_FIELD_THREAD_MODE);
                // Calls never overlap, but they come from several threads, and UCC has no mode for just that.
                parameters.set(JAVA_INT, UccAbi.UCC_LIB_PARAMS__THREAD_MODE, UccAbi.UCC_THREAD_MULTIPLE);
                check("start", ucc.call("ucc_init_version", API_MAJOR, API_MINOR, parameters, config, handle));
                library = handle.get(JAVA_LONG, 0);
            } finally {
                ucc.call("ucc_lib_config_release", config);
            }
        }
    }

    @Override
    public void connect(ProcessContext process, Rendezvous rendezvous) {
        withLog(process, () -> createContext(process, rendezvous));
        errors = new UccErrorWatch(ucc, process);
    }

    private void createContext(ProcessContext process, Rendezvous rendezvous) {
        int size = process.wireUp().size();
        UccBootstrap callbacks = new UccBootstrap(rendezvous, size);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(JAVA_LONG);
            check("read its settings", ucc.call("ucc_context_config_read", library, 0, handle));
            long config = handle.get(JAVA_LONG, 0);
            try {
                configure(config, "ESTIMATED_NUM_EPS", size);
                // Teams are given no callbacks, so they must meet over UCC's own transport.
                configure(config, "INTERNAL_OOB", 2);
                // The runtime knows better when an idle context needs a turn. Old releases lack the setting.
                ucc.call("ucc_context_config_modify", config, 0, "THROTTLE_PROGRESS", "0");
                MemorySegment parameters = arena.allocate(UccAbi.STRUCTURE_ROOM, Long.BYTES);
                callbacks.describe(parameters, process.wireUp().rank());
                long status = ucc.call("ucc_context_create", library, parameters, config, handle);
                callbacks.rethrow();
                check("connect the job's ranks", status);
                context = handle.get(JAVA_LONG, 0);
                bootstrap = callbacks;
            } finally {
                ucc.call("ucc_context_config_release", config);
            }
        }
    }

    private void configure(long config, String name, int value) {
        check("set " + name, ucc.call("ucc_context_config_modify", config, 0, name, Integer.toString(value)));
    }

    private void check(String attempt, long status) {
        if ((int) status != UccAbi.UCC_OK) {
            throw new VerbenaException(
                    "UCC cannot " + attempt + ": " + UccLibrary.describe(ucc, (int) status) + ".", FIX);
        }
    }

    @Override
    public OffloadTeam createTeam(int id, int[] members, int own) {
        return new UccTeam(ucc, errors, context, id, members, own);
    }

    @Override
    public void progress() {
        // A fault that it returns is in the request's status too.
        errors.call(progress, context);
    }

    @Override
    public void close() {
        if (context != 0) {
            errors.close();
            ucc.call("ucc_context_destroy", context);
            context = 0;
            Objects.requireNonNull(bootstrap).rethrow();
        }
        if (library != 0) {
            ucc.call("ucc_finalize", library);
            library = 0;
        }
    }
}
