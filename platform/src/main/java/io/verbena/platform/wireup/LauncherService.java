package io.verbena.platform.wireup;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;

/**
 * What mpirun does for a running rank, through {@link WireUp#ask}. A request and its answer are lists of words without
 * NUL. An answer is {@link #YES} and the results, or else {@link #NO} or {@link #NOT_YET} and perhaps a reason.
 */
public enum LauncherService {
    /** Takes a name and a port. No, if the name is taken. */
    PUBLISH,
    /** Takes a name and a port. No, if the name does not stand for that port. */
    UNPUBLISH,
    /** Takes a name, and gives its port. */
    LOOK_UP,
    /** Yes, if mpirun has hosts other than the caller's to spawn on. */
    HAS_OTHER_HOSTS,
    /**
     * Takes the value of {@link #PARENT_PORT} and then mpirun's arguments for a new job, and gives its number. Not yet,
     * if the end of an earlier spawned job may make room for it.
     */
    SPAWN,
    /** Takes a job's number. No, once its ranks have all exited. */
    IS_RUNNING;

    public static final String YES = "yes";
    public static final String NO = "no";
    public static final String NOT_YET = "not yet";

    /** The variable that gives spawned ranks the port at which their parents wait. */
    public static final String PARENT_PORT = "VERBENA_PARENT_PORT";

    /** Makes one word of many, fit for a PMI line. */
    public static String encode(List<String> words) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(String.join("\0", words).getBytes(StandardCharsets.UTF_8));
    }

    public static List<String> decode(String encoded) {
        return List.of(new String(Base64.getUrlDecoder().decode(encoded), StandardCharsets.UTF_8).split("\0", -1));
    }
}
