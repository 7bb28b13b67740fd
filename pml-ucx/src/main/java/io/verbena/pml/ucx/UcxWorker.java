package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.PmlComponent;
import io.verbena.spi.ucx.UcxEnvironment;
import io.verbena.spi.ucx.UcxLogHandler;
import io.verbena.spi.ucx.UcxNetDevices;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** A UCX context and its worker, which jucx makes and frees. */
final class UcxWorker {
    private static final int THREAD_MODE_SERIALIZED = 1;

    /** The first fields of {@code ucp_ep_params_t}: address, error mode and error handler. */
    private static final long ENDPOINT_FIELDS = 0b111;

    private static final int ENDPOINT_WORDS = 64;

    // Of ucp_context_attr_t.
    private static final int ATTRIBUTE_WORDS = 32;
    private static final long ASK_MEMORY_TYPES = 1 << 2;
    private static final int MEMORY_TYPES_WORD = 3;

    private static final int FORCE = 1;
    private static final long CLOSE_NANOS = 2_000_000_000L;

    private final UcpContext context;
    private final UcpWorker worker;
    private final List<String> warnings;
    private final List<String> resources;
    private final UcxLogHandler logHandler;
    private final Log log;
    private final UcpRequestParam param = new UcpRequestParam();

    private UcxWorker(UcpContext context, UcpWorker worker, UcxLogHandler logHandler, Log log) {
        this.context = context;
        this.worker = worker;
        this.logHandler = logHandler;
        warnings = List.copyOf(new LinkedHashSet<>(logHandler.lines()));
        resources = resourcesOf(context);
        this.log = log;
    }

    /** Prints nothing, and throws {@link VerbenaException} with UCX's reasons if it cannot start. */
    static UcxWorker open(ProcessContext process) {
        UcxLibrary library = UcxLibrary.load(process.settings());
        library.loadJucx();
        Log log = PmlComponent.FRAMEWORK.log(process.settings());
        log.log(Log.INFO, "ucx: loaded UCX " + library.version());
        return open(
                process, parameters(process), 1, new UcxLogHandler(UcxLibrary.symbols(), process, UcxMemlock.FIX), log);
    }

    /** Opens another, for one-sided operations. It has this one's transports but TCP, on which UCX only emulates them. */
    UcxWorker openForWindows(ProcessContext process) {
        Set<String> transports = new LinkedHashSet<>();
        for (String resource : resources) {
            transports.add(resource.substring(0, resource.indexOf('/')));
        }
        transports.remove("tcp");
        UcpParams parameters = new UcpParams()
                .requestRmaFeature()
                .requestAtomic64BitFeature()
                .setEstimatedNumEps(process.wireUp().size())
                .setConfig("TLS", String.join(",", transports));
        // Every put and get has a handle, however short it is.
        UcxLibrary.THRESHOLDS.forEach(threshold -> parameters.setConfig(threshold, "auto"));
        return open(process, parameters, 2, logHandler, log);
    }

    /** With this one, the process will have so many workers. */
    private static UcxWorker open(
            ProcessContext process, UcpParams parameters, int workers, UcxLogHandler logHandler, Log log) {
        UcpContext context = null;
        try (var _ = logHandler.listen()) {
            context = new UcpContext(parameters);
            // A context opens no socket, and only it knows what UCX's variables and files come to.
            List<String> resources = resourcesOf(context);
            if (hasRdmaDevice(resources)) {
                UcxMemlock.ofThisProcess(process.settings()).check(workers);
            }
            String devices = UcxNetDevices.narrowed(process, resources);
            if (devices != null) {
                context.close();
                context = null;
                context = new UcpContext(parameters.setConfig("NET_DEVICES", devices));
            }
            return new UcxWorker(context, context.newWorker(serialized()), logHandler, log);
        } catch (VerbenaException | UcxException e) {
            if (context != null) {
                context.close();
            }
            if (e instanceof VerbenaException explained) {
                throw explained;
            }
            List<String> reasons = new ArrayList<>(logHandler.lines());
            reasons.add(String.valueOf(e.getMessage()));
            throw new VerbenaException(
                    "UCX " + UcxLibrary.load(process.settings()).version() + " cannot start: "
                            + String.join("; ", reasons) + ".",
                    "Check UCX_TLS and UCX_NET_DEVICES against ucx_info -d, and the limit of ulimit -l. Or use --mca pml ob1.",
                    e);
        }
    }

    private static UcpParams parameters(ProcessContext process) {
        UcpParams parameters = new UcpParams()
                .requestTagFeature()
                .setTagSenderMask(UcxTag.SENDER_MASK)
                .setEstimatedNumEps(process.wireUp().size());
        String transports = UcxEnvironment.transports();
        return transports == null ? parameters : parameters.setConfig("TLS", transports);
    }

    /** Calls come from several threads but never overlap, so UCX need take no lock. jucx has no setter for that mode. */
    private static UcpWorkerParams serialized() {
        UcpWorkerParams parameters = new UcpWorkerParams().requestThreadSafety();
        try {
            Field mode = UcpWorkerParams.class.getDeclaredField("threadMode");
            mode.setAccessible(true);
            mode.setInt(parameters, THREAD_MODE_SERIALIZED);
        } catch (ReflectiveOperationException anotherJucx) {
            // The locks stay, which only costs time.
        }
        return parameters;
    }

    /** The {@code ucp_worker_h}. */
    long handle() {
        return worker.getNativeId();
    }

    /** The {@code ucp_context_h}. */
    long context() {
        return context.getNativeId();
    }

    /** Whether UCX can move memory of a {@code ucs_memory_type_t} on this host. */
    boolean supports(int memoryType) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(JAVA_LONG, ATTRIBUTE_WORDS);
            attributes.setAtIndex(JAVA_LONG, 0, ASK_MEMORY_TYPES);
            return (byte) UcxLibrary.symbols().call("ucp_context_query", context(), attributes) == Ucp.OK
                    && (attributes.getAtIndex(JAVA_LONG, MEMORY_TYPES_WORD) >> memoryType & 1) != 0;
        }
    }

    UcxLogHandler logHandler() {
        return logHandler;
    }

    /**
     * Returns a {@code ucp_ep_h}, or a negative status. This does without jucx, whose error handler looks its classes up
     * by the calling frame, and so cannot run inside our call of {@code ucp_worker_progress}.
     */
    long connect(byte[] address, boolean watched, long errorHandler, long argument) {
        try (Arena arena = Arena.ofConfined()) {
            long[] fields = {
                ENDPOINT_FIELDS,
                arena.allocateFrom(JAVA_BYTE, address).address(),
                watched ? 1 : 0,
                errorHandler,
                argument
            };
            MemorySegment endpoint = arena.allocate(JAVA_LONG);
            long status = (byte) UcxLibrary.symbols()
                    .call(
                            "ucp_ep_create",
                            handle(),
                            arena.allocateFrom(JAVA_LONG, Arrays.copyOf(fields, ENDPOINT_WORDS)),
                            endpoint);
            return status == Ucp.OK ? endpoint.get(JAVA_LONG, 0) : status;
        }
    }

    /** Until when to wait for endpoints that begin to close now. */
    static long closingDeadline() {
        return System.nanoTime() + CLOSE_NANOS;
    }

    /** Closes a watched endpoint, without waiting for its peer. */
    void forceShut(long endpoint, long deadline) {
        long request = UcxLibrary.symbols()
                .call("ucp_ep_close_nbx", endpoint, param.reset().flags(FORCE).address());
        while (!Ucp.hasEnded(request) && deadline - System.nanoTime() > 0) {
            Ucp.progress(handle());
        }
        if (request > 0) {
            Ucp.free(request);
        }
    }

    /** What UCX warned of as it started. */
    List<String> warnings() {
        return warnings;
    }

    byte[] address() {
        ByteBuffer address = worker.getAddress();
        byte[] bytes = new byte[address.remaining()];
        address.get(bytes);
        return bytes;
    }

    /** Each transport and device that UCX may use, as {@code tcp/eth0}. */
    List<String> resources() {
        return resources;
    }

    /** Whether UCX may use a verbs device, and so pins memory. */
    boolean hasRdmaDevice() {
        return hasRdmaDevice(resources);
    }

    private static boolean hasRdmaDevice(List<String> resources) {
        for (String resource : resources) {
            if (UcxNetDevices.isRdma(resource)) {
                return true;
            }
        }
        return false;
    }

    private static List<String> resourcesOf(UcpContext context) {
        return UcxNetDevices.resourcesOf(UcxLibrary.symbols(), context.getNativeId());
    }

    void close() {
        closeWorker();
        closeContext();
    }

    /** After this, UCX touches no buffer. */
    void closeWorker() {
        closeQuietly(worker);
    }

    /** Call when no memory is mapped any more. */
    void closeContext() {
        closeQuietly(context);
    }

    /** UCX objects to messages that were never received, which is the application's business. */
    private void closeQuietly(Closeable part) {
        try (var _ = logHandler.listen()) {
            part.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String line : logHandler.lines()) {
            log.log(Log.WARN, "ucx: " + line);
        }
    }
}
