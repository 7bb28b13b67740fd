package io.verbena.launcher.link;

import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.wireup.FaultNotice;
import io.verbena.platform.wireup.LauncherService;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What travels down the tree of daemons, and up it.
 *
 * <pre>
 * mpirun                      every daemon
 *   Setup, StartDaemons  ---&gt;
 *                        &lt;---  Ready
 *   FileChunk ...        ---&gt;  (each answered with Stored)
 *   Launch               ---&gt;
 *                        &lt;---  Registered, then Fence (merged on its way up)
 *   FenceDone            ---&gt;
 *                        &lt;---  Output ..., Exited
 *   Stop                 ---&gt;
 *                        &lt;---  Stopped (once all below have stopped)
 * </pre>
 *
 * Sending never blocks. What comes in bulk (output, input, files) is held back by acknowledgements instead, so that a
 * failure or a heartbeat never waits behind a slow reader.
 */
public sealed interface RmlMessage extends Serializable {
    int EVERY_DAEMON = -1;

    /** The daemon that a message on its way down is for. */
    default int addressee() {
        return EVERY_DAEMON;
    }

    /**
     * The first message to a daemon.
     *
     * @param environment what to add to the daemon's own for every rank; it carries the MCA settings
     * @param prefix where Verbena is installed on the other hosts
     * @param jdk mpirun's JDK, which the other hosts try first
     * @param starter how daemons start
     * @param describe whether {@link Ready} must carry the topology
     */
    record Setup(
            int id,
            String host,
            Map<String, String> environment,
            String prefix,
            String jdk,
            Starter starter,
            boolean describe)
            implements RmlMessage {
        public Setup forChild(DaemonNode child) {
            return new Setup(child.id(), child.host(), environment, prefix, jdk, starter, describe);
        }
    }

    record StartDaemons(int addressee, List<DaemonNode> nodes) implements RmlMessage {}

    /** Bytes to append to a file, whose path is relative to the directory of shipped files. Daemons before {@code firstDaemon} have it already. */
    @SuppressWarnings("ArrayRecordComponent")
    record FileChunk(int firstDaemon, String path, boolean executable, byte[] bytes) implements RmlMessage {}

    /** Asks for another {@link Ready}, with the topology. */
    record Describe() implements RmlMessage {}

    /** A rank asks mpirun for a service. It has one question open at a time. */
    record ServiceCall(int daemon, int job, int rank, LauncherService service, List<String> arguments)
            implements RmlMessage {}

    record ServiceReply(int addressee, int job, int rank, List<String> words) implements RmlMessage {}

    record Launch(JobPlan plan) implements RmlMessage {}

    /** All ranks are in the fence; these are the values that they have put since the last, but for those that are fetched. */
    record FenceDone(int job, Map<String, String> values) implements RmlMessage {}

    /** Asks a daemon's parent for the values of a block of ranks. */
    record Fetch(int daemon, int job, int block) implements RmlMessage {}

    record Fetched(int addressee, int job, int block, Map<String, String> values) implements RmlMessage {}

    /** Standard input. No bytes mean its end. */
    @SuppressWarnings("ArrayRecordComponent")
    record Input(int addressee, int job, byte[] bytes) implements RmlMessage {}

    /** This much of a daemon's output, counted by {@link Output#weight()}, has been written. */
    record Credit(int addressee, int weight) implements RmlMessage {}

    /** A signal for every rank, named without SIG. With {@code once}, not for those that a scheduler has just given it to. */
    record Signal(String name, boolean once) implements RmlMessage {}

    /** A scheduler has signalled a daemon. */
    record Signalled(String name) implements RmlMessage {}

    /** For every rank. Each answers an inquiry with a {@link Reported}, or its daemon does. */
    record Control(ControlMessage command) implements RmlMessage {}

    record Reported(int job, int rank, RankReport report) implements RmlMessage {}

    /** End the ranks that are left, clean up and exit. */
    record Stop() implements RmlMessage {}

    /** Daemons with the same {@code machine} could start one another's ranks. */
    record Ready(int daemon, String machine, String topology) implements RmlMessage {}

    record Stored() implements RmlMessage {}

    /** A rank of the job has called Init this many times, so all must. A script may run several programs in turn. */
    record Registered(int job, int inits) implements RmlMessage {}

    /** The ranks of the sender and of all daemons below it are in the fence. */
    record Fence(int daemon, int job, Map<String, String> values) implements RmlMessage {}

    /** What a rank wrote. No bytes mean the end of that stream. */
    @SuppressWarnings("ArrayRecordComponent")
    record Output(int daemon, int job, int rank, boolean error, byte[] bytes) implements RmlMessage {
        /** Roughly the memory that this message holds. */
        public int weight() {
            return bytes.length + 128;
        }
    }

    /** Answers {@link Input}, and tells whether a rank still listens. */
    record InputTaken(boolean wanted) implements RmlMessage {}

    /** A text to show once, whichever {@code source} it comes from first. */
    record Warning(String source, String text) implements RmlMessage {}

    /** A rank has ended without a failure of its own. */
    record Exited(int job, int rank, String who, int inits) implements RmlMessage {}

    /** A rank has failed. That ends the job, unless it is to outlive its ranks. */
    record RankLost(int job, int rank, Failure failure) implements RmlMessage {}

    /** The same for a daemon, and those below it. */
    record DaemonsLost(List<Integer> ids, Failure failure) implements RmlMessage {}

    /** From a rank. */
    record Announced(int job, int rank, FaultNotice notice) implements RmlMessage {}

    /** For every rank. If it is of a loss, {@code job} is mpirun's number for the lost rank's. */
    record Notice(int job, FaultNotice notice) implements RmlMessage {}

    /** Everything must end, and mpirun exit with this status. The rank is the one of the first job that failed, or -1. */
    record Failure(int status, String text, int rank) implements RmlMessage {
        public Failure(int status, String text) {
            this(status, text, -1);
        }
    }

    record Stopped() implements RmlMessage {}

    record Heartbeat() implements RmlMessage {}
}
