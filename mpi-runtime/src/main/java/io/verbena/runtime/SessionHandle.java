package io.verbena.runtime;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.ErrorPolicy;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.comm.ProcessSets;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.BufferedSends;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session, as an API holds it. Use with the progress token held. */
public final class SessionHandle {
    private static final String THREAD_LEVEL = "thread_level";
    private static final int THREAD_LEVELS = 4;

    private final Sessions sessions;
    private final Map<String, String> hints;
    private final BufferedSends bufferedSends;

    SessionHandle(Sessions sessions, Map<String, String> given) {
        this.sessions = sessions;
        List<String> levels = IntStream.range(0, THREAD_LEVELS)
                .mapToObj(JobInfo::threadLevelName)
                .toList();
        String level = given.getOrDefault(THREAD_LEVEL, levels.getLast()).strip();
        if (!levels.contains(level)) {
            throw new MpiError(ErrorClass.INFO_VALUE, THREAD_LEVEL + " is \"" + level + "\", and not one of " + levels);
        }
        hints = MemoryKinds.report(sessions.runtime.settings(), given);
        hints.put(THREAD_LEVEL, level);
        bufferedSends = sessions.runtime.bufferedSends.nested();
    }

    /** The account of the communicators that come from this session. */
    public BufferedSends bufferedSends() {
        return bufferedSends;
    }

    /** Those that were given, with the thread level and the kinds of memory that were granted. */
    public Map<String, String> hints() {
        return hints;
    }

    public ProcessSets processSets() {
        return sessions.sets;
    }

    /** Collective over the group. Returns null for the empty one. */
    public @Nullable CommHandle create(ProcessGroup group, String tag, boolean errorsFatal) {
        return handleOf(sessions.constructor.create(group, tag, policy(errorsFatal)));
    }

    /** Collective over both groups. Only the local leader asks for the remote one. Returns null if the local one is empty. */
    public @Nullable CommHandle createIntercomm(
            ProcessGroup local,
            int leader,
            Supplier<ProcessGroup> remote,
            int remoteLeader,
            String tag,
            boolean errorsFatal) {
        return handleOf(sessions.constructor.join(local, leader, remote, remoteLeader, tag, policy(errorsFatal)));
    }

    /** Waits for the messages in its buffer, and for nothing else. */
    public void close() {
        bufferedSends.detach();
        sessions.open.decrementAndGet();
    }

    private static ErrorPolicy policy(boolean fatal) {
        return fatal ? ErrorPolicy.FATAL : ErrorPolicy.RETURN;
    }

    private @Nullable CommHandle handleOf(@Nullable CommCore made) {
        return made == null ? null : new CommHandle(sessions.runtime, made, null, bufferedSends);
    }
}
