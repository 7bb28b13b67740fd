package io.verbena.runtime.wireup;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.wireup.FaultNotice;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.platform.wireup.WireUp;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Speaks PMI-1, to mpirun's daemon, to Hydra or to Slurm.
 *
 * <p>The daemon knows a little more than the protocol: {@code init} names the process and is answered with its rank
 * and the job's size, {@code abort} carries a message, and there are {@code warn}, {@code ask} and {@code announce}.
 */
final class PmiClient implements WireUp {
    enum Launcher {
        MPIRUN,
        HYDRA,
        SLURM
    }

    /** Ends each piece of a value but the last. It is not in Base64's alphabet. */
    private static final String MORE = ".";

    /** Ends the last piece, so that none is empty. */
    private static final String END = ":";

    /** The launcher ends this process once it has read an abort. If it does not, the process ends itself. */
    private static final long ABORT_PATIENCE_NANOS = 1_000_000_000;

    /** Other launchers drop what they have not forwarded when they hear of an abort. */
    private static final long FORWARDING_NANOS = 200_000_000;

    private static final int MOST_RANKS = 1 << 24;

    private final PmiConnection server;
    private final Launcher launcher;
    private final boolean ours;
    private final int rank;
    private final int size;
    private final int pieceLength;
    private final String jobName;
    private final int appNumber;
    private final int universeSize;
    private final int[] hosts;
    private volatile @Nullable DeathWatch deathWatch;

    /** A script may run several programs in one job, and what one has raised must not reach the next. */
    private String raisedSuffix = "";

    private PmiClient(PmiConnection server, Launcher launcher, int rank, int size) {
        this.server = server;
        this.launcher = launcher;
        ours = launcher == Launcher.MPIRUN;
        this.rank = rank;
        this.size = size;
        // Slurm reads a request into a buffer that is no longer than the longest value.
        pieceLength = number(field("cmd=get_maxes", "vallen_max"), 2, Integer.MAX_VALUE) / 2;
        jobName = field("cmd=get_my_kvsname", "kvsname");
        appNumber = Math.max(0, number(field("cmd=get_appnum", "appnum"), -1, Integer.MAX_VALUE));
        universeSize = Math.max(size, number(field("cmd=get_universe_size", "size"), -1, Integer.MAX_VALUE));
        String mapping = server.ask(getRequest("PMI_process_mapping")).getOrDefault("value", "");
        int[] mapped = launcher == Launcher.SLURM && !ProcessMapping.isSlurmsRight()
                ? null
                : ProcessMapping.hosts(mapping, size);
        hosts = mapped != null ? mapped : exchangeHostNames();
    }

    /** Joins a job of mpirun, as the process that its daemon knows by {@code id}, unless that process has started this one. */
    static WireUp ofDaemon(PmiLink link, String id) {
        PmiConnection server = new PmiConnection(link);
        Map<String, String> answer =
                checked(server, "cmd=init pmi_version=1 pmi_subversion=1 pid=" + ProcFs.pid() + " pmiid=" + id);
        if (answer.containsKey("singleton")) {
            server.close();
            return new Singleton();
        }
        int size = number(answer.getOrDefault("size", ""), 1, MOST_RANKS);
        PmiClient client =
                new PmiClient(server, Launcher.MPIRUN, number(answer.getOrDefault("rank", ""), 0, size - 1), size);
        client.raisedSuffix = "-of-" + answer.get("inits");
        return client;
    }

    /** Joins a job of another launcher, which has told the rank and the size in {@code PMI_RANK} and {@code PMI_SIZE}. */
    static PmiClient ofOtherLauncher(PmiLink link, Launcher launcher, int rank, int size) {
        PmiConnection server = new PmiConnection(link);
        checked(server, "cmd=init pmi_version=1 pmi_subversion=1");
        return new PmiClient(server, launcher, rank, size);
    }

    @Override
    public String jobName() {
        return jobName;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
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
        String text = encode(value);
        int start = 0;
        for (int piece = 0; piece == 0 || start < text.length(); piece++) {
            int end = Math.min(text.length(), start + pieceLength);
            checked(
                    server,
                    "cmd=put kvsname=" + jobName + " key=" + key(rank, key, piece) + " value="
                            + text.substring(start, end) + (end < text.length() ? MORE : END));
            start = end;
        }
    }

    @Override
    public void fence() {
        checked(server, PmiConnection.BARRIER);
    }

    @Override
    public byte[] get(int rank, String key) {
        StringBuilder text = new StringBuilder();
        String value = MORE;
        for (int piece = 0; value.endsWith(MORE); piece++) {
            value = field(getRequest(key(rank, key, piece)), "value");
            text.append(value, 0, Math.max(0, value.length() - 1));
        }
        try {
            return Base64.getUrlDecoder().decode(text.toString());
        } catch (IllegalArgumentException e) {
            throw malformed("a damaged value for rank " + rank + "'s " + key);
        }
    }

    /** The pieces of different ranks' values could be mixed, so a value is cut to one piece. */
    @Override
    public void raise(String key, byte[] value) {
        checked(
                server,
                "cmd=put kvsname=" + jobName + " key=" + key + raisedSuffix + " value="
                        + encode(Arrays.copyOf(value, Math.min(value.length, pieceLength / 4 * 3))) + END);
    }

    @Override
    public byte @Nullable [] raised(String key) {
        Map<String, String> answer = server.ask(getRequest(key + raisedSuffix));
        String value = answer.getOrDefault("rc", "0").equals("0") ? answer.get("value") : null;
        try {
            return value == null || !value.endsWith(END)
                    ? null
                    : Base64.getUrlDecoder().decode(value.substring(0, value.length() - 1));
        } catch (IllegalArgumentException e) {
            throw malformed("a damaged value for " + key);
        }
    }

    @Override
    public @Nullable List<String> ask(LauncherService service, List<String> arguments) {
        if (!ours) {
            return null;
        }
        try {
            return LauncherService.decode(
                    field("cmd=ask service=" + service + " words=" + LauncherService.encode(arguments), "words"));
        } catch (IllegalArgumentException e) {
            throw malformed("a damaged answer to " + service);
        }
    }

    @Override
    public boolean report(RankReport report) {
        if (ours) {
            server.tell("cmd=report value=" + report.encode());
        }
        return ours;
    }

    @Override
    public boolean outlivesRanks() {
        return ours;
    }

    @Override
    public void announce(FaultNotice notice) {
        server.tell("cmd=announce value=" + notice.encode());
    }

    @Override
    public boolean endsJobWhenARankDies() {
        return launcher != Launcher.SLURM;
    }

    @Override
    public void endJobIfKilled() {
        deathWatch = new DeathWatch(rank, DeathWatch.ABORT_BY_PMI);
    }

    private void dismissDeathWatch() {
        DeathWatch watch = deathWatch;
        if (watch != null) {
            watch.dismiss();
        }
    }

    @Override
    public void warn(String message) {
        if (ours) {
            server.tell("cmd=warn message=" + encode(message.getBytes(StandardCharsets.UTF_8)));
        } else {
            System.err.println(Log.origin() + " warning: " + message);
        }
    }

    @Override
    public void abort(int status, String message) {
        abort(status, message, "");
    }

    @Override
    public void abortAlone(int status, String message) {
        abort(status, message, ours ? " alone=1" : "");
    }

    private void abort(int status, String message, String scope) {
        try {
            System.out.flush();
            System.err.flush();
            if (!ours) {
                System.err.println(Log.origin() + " rank " + rank + ": " + message);
                pause(FORWARDING_NANOS);
            }
            server.tell("cmd=abort exitcode=" + status + scope
                    + (ours ? " message=" + encode(message.getBytes(StandardCharsets.UTF_8)) : ""));
            dismissDeathWatch();
            pause(ABORT_PATIENCE_NANOS);
        } catch (VerbenaException launcherLost) {
            if (ours) {
                System.err.println(Log.origin() + " rank " + rank + ": " + message);
            }
        }
    }

    @Override
    public void finish() {
        checked(server, "cmd=finalize");
        dismissDeathWatch();
        server.close();
    }

    /** For a launcher that gives no mapping, as Hydra does when it would be too long. */
    private int[] exchangeHostNames() {
        put("host", LocalHost.name().getBytes(StandardCharsets.UTF_8));
        fence();
        Map<String, Integer> numbers = new HashMap<>();
        int[] found = new int[size];
        for (int peer = 0; peer < size; peer++) {
            String name = new String(get(peer, "host"), StandardCharsets.UTF_8);
            numbers.putIfAbsent(name, numbers.size());
            found[peer] = numbers.getOrDefault(name, 0);
        }
        return found;
    }

    private String getRequest(String key) {
        return "cmd=get kvsname=" + jobName + " key=" + key;
    }

    private static String key(int rank, String key, int piece) {
        return key + "-" + rank + "-" + piece;
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private String field(String request, String name) {
        String value = checked(server, request).get(name);
        if (value == null) {
            throw malformed("no " + name + " in its answer to \"" + request + "\"");
        }
        return value;
    }

    private static int number(String text, int least, int most) {
        try {
            int number = Integer.parseInt(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // The same message serves.
        }
        throw malformed("\"" + text + "\" for a number from " + least + " to " + most);
    }

    private static VerbenaException malformed(String what) {
        return new VerbenaException(
                "the launcher sent " + what + ".",
                "Check that it speaks PMI-1, or start the job with Verbena's mpirun.");
    }

    private static Map<String, String> checked(PmiConnection server, String request) {
        Map<String, String> answer = server.ask(request);
        if (!answer.getOrDefault("rc", "0").equals("0")) {
            // The value may be the job's secret.
            int value = request.indexOf(" value=");
            throw new VerbenaException(
                    "the launcher refused \"" + (value < 0 ? request : request.substring(0, value)) + "\": "
                            + answer.getOrDefault("msg", "no reason given").replace('_', ' '),
                    "Check that every rank runs the same version of Verbena, and one MPI program at a time.");
        }
        return answer;
    }

    private static void pause(long nanos) {
        long deadline = System.nanoTime() + nanos;
        while (deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
        }
    }
}
