package io.verbena.runtime.wireup;

import io.verbena.mca.Log;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.wireup.WireUp;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The link to a launcher that speaks PMIx, such as {@code srun --mpi=pmix}. */
final class PmixWireUp implements WireUp {
    static final Param<String> LIBRARY = Param.string("pmix_base_library")
            .defaultValue("libpmix.so.2")
            .level(4)
            .help("The name or path of the PMIx client library that ranks load under srun --mpi=pmix.");

    /** Keeps our keys apart from the standard's, which start with "pmix". */
    private static final String KEY_PREFIX = "verbena.";

    private static final String RAISED_KEY = "raised-";

    private final Libpmix pmix;
    private final int[] hosts;
    private final int appNumber;
    private final int universeSize;

    /** What this rank has raised since the last fence: a line for each key, with its value in Base64. */
    private final StringBuilder raising = new StringBuilder();

    private final Map<String, byte[]> raised = new HashMap<>();
    private int fences;
    private int fencesRead;
    private volatile @Nullable DeathWatch deathWatch;

    /** Loads libpmix and connects to the server that the environment names. */
    PmixWireUp(Settings settings) {
        pmix = new Libpmix(load(settings.get(LIBRARY)));
        hosts = new int[pmix.number(Libpmix.WHOLE_JOB, "pmix.job.size")];
        universeSize = Math.max(hosts.length, pmix.number(Libpmix.WHOLE_JOB, "pmix.univ.size"));
        appNumber = pmix.number(pmix.rank(), "pmix.appnum");
        String mapping = ProcessMapping.isSlurmsRight() ? pmix.findText("pmix.anlmap") : null;
        int[] mapped = mapping == null ? null : ProcessMapping.hosts(mapping, hosts.length);
        if (mapped != null) {
            System.arraycopy(mapped, 0, hosts, 0, hosts.length);
        } else {
            exchangeNodes();
        }
    }

    private void exchangeNodes() {
        // Slurm tells a rank the node of its own host's ranks only.
        put(
                "node",
                ByteBuffer.allocate(Integer.BYTES)
                        .putInt(pmix.number(pmix.rank(), "pmix.nodeid"))
                        .array());
        fence();
        // The launcher numbers the nodes of the allocation, some of which the job may not use.
        Map<Integer, Integer> hostsByNode = new HashMap<>();
        for (int rank = 0; rank < hosts.length; rank++) {
            Integer known =
                    hostsByNode.putIfAbsent(ByteBuffer.wrap(get(rank, "node")).getInt(), hostsByNode.size());
            hosts[rank] = known != null ? known : hostsByNode.size() - 1;
        }
    }

    private static NativeLibrary load(String library) {
        try {
            NativeLibrary symbols = NativeLibrary.open(library);
            symbols.address("PMIx_Init");
            return symbols;
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new VerbenaException(
                    "This process was started through PMIx, but host " + LocalHost.name()
                            + " cannot load the PMIx library " + library + ".",
                    "Install libpmix, set " + LIBRARY.name() + " to its path, or use srun --mpi=pmi2 or mpirun.",
                    e);
        }
    }

    @Override
    public String jobName() {
        return pmix.namespace();
    }

    @Override
    public int rank() {
        return pmix.rank();
    }

    @Override
    public int size() {
        return hosts.length;
    }

    @Override
    public int appNumber() {
        return appNumber;
    }

    @Override
    public int universeSize() {
        return universeSize;
    }

    @Override
    public int hostOf(int rank) {
        return hosts[rank];
    }

    @Override
    public void put(String key, byte[] value) {
        pmix.put(KEY_PREFIX + key, value);
    }

    @Override
    public void fence() {
        // Slurm's server finds a key only under the rank that has put it, so every rank puts a list, even an empty one.
        put(RAISED_KEY + fences++, (raising + ".").getBytes(StandardCharsets.UTF_8));
        raising.setLength(0);
        pmix.commitAndFence();
    }

    @Override
    public byte[] get(int rank, String key) {
        return pmix.bytes(rank, KEY_PREFIX + key);
    }

    @Override
    public void raise(String key, byte[] value) {
        raising.append(key + ' ' + Base64.getEncoder().encodeToString(value) + '\n');
    }

    @Override
    public byte @Nullable [] raised(String key) {
        for (; fencesRead < fences; fencesRead++) {
            for (int rank = 0; rank < hosts.length; rank++) {
                String list = new String(get(rank, RAISED_KEY + fencesRead), StandardCharsets.UTF_8);
                for (String line : list.split("\n", -1)) {
                    int space = line.lastIndexOf(' ');
                    if (space >= 0) {
                        raised.putIfAbsent(
                                line.substring(0, space), Base64.getDecoder().decode(line.substring(space + 1)));
                    }
                }
            }
        }
        return raised.get(key);
    }

    @Override
    public boolean endsJobWhenARankDies() {
        return !jobName().startsWith("slurm.");
    }

    @Override
    public void endJobIfKilled() {
        deathWatch = new DeathWatch(rank(), DeathWatch.CANCEL_STEP);
    }

    private void dismissDeathWatch() {
        DeathWatch watch = deathWatch;
        if (watch != null) {
            watch.dismiss();
        }
    }

    @Override
    public void warn(String message) {
        System.err.println(Log.origin() + " warning: " + message);
    }

    @Override
    public void abort(int status, String message) {
        System.out.flush();
        System.err.println(Log.origin() + " rank " + rank() + ": " + message);
        dismissDeathWatch();
        pmix.abort(status);
    }

    @Override
    public void finish() {
        dismissDeathWatch();
        pmix.disconnect();
    }
}
