package io.verbena.platform.wireup;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;

/**
 * What a rank of a fault-tolerant job tells mpirun, and mpirun then tells every rank, all in one order. A rank finds them a
 * line each in the {@link #FILE} beside its file of inquiries.
 *
 * @param job the id that the ranks know, not mpirun's number
 */
public record FaultNotice(Kind kind, long job, int rank, int context, String cause) implements Serializable {
    public static final String FILE = "faults";

    /** What a notice says. */
    public enum Kind {
        /** This mpirun watches the job. */
        WATCHED,
        /** The rank has ended, or is being ended. From a rank, it asks for that. */
        LOST,
        /** The communicator has been revoked whose first member is the rank, and receives on the context. */
        REVOKED
    }

    public static FaultNotice watched(long job) {
        return new FaultNotice(Kind.WATCHED, job, 0, 0, "");
    }

    public static FaultNotice lost(long job, int rank, String cause) {
        return new FaultNotice(Kind.LOST, job, rank, 0, cause);
    }

    public static FaultNotice revoked(long job, int rank, int context) {
        return new FaultNotice(Kind.REVOKED, job, rank, context, "");
    }

    /** One word, fit for a PMI line. */
    public String encode() {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(
                        (kind + " " + job + " " + rank + " " + context + " " + cause).getBytes(StandardCharsets.UTF_8));
    }

    /** Throws {@link IllegalArgumentException} for what no {@link #encode} has made. */
    public static FaultNotice decode(String word) {
        List<String> words =
                List.of(new String(Base64.getUrlDecoder().decode(word), StandardCharsets.UTF_8).split(" ", 5));
        if (words.size() != 5) {
            throw new IllegalArgumentException("a notice of " + words.size() + " words");
        }
        return new FaultNotice(
                Kind.valueOf(words.get(0)),
                Long.parseLong(words.get(1)),
                Integer.parseInt(words.get(2)),
                Integer.parseInt(words.get(3)),
                words.get(4));
    }
}
