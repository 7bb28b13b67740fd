package io.verbena.platform.report;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;

/** Something that a rank tells mpirun without waiting for an answer. */
public sealed interface RankReport extends Serializable permits RankState, RankProfile, Stall, TerminationReport {
    /** The variable that names a file which grows by a byte with each {@link ControlMessage} of mpirun's. */
    String INQUIRY_FILE = "VERBENA_INQUIRY_FILE";

    /** Makes one word of it, fit for a PMI line. */
    default String encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    /** Throws {@link IllegalArgumentException} if the word is not from {@link #encode}. */
    static RankReport decode(String word) {
        byte[] bytes = Base64.getUrlDecoder().decode(word);
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("maxdepth=8;maxarray=" + (4L * bytes.length)
                    + ";io.verbena.platform.report.*;java.lang.*;java.util.*;!*"));
            if (in.readObject() instanceof RankReport report) {
                return report;
            }
            throw new IllegalArgumentException("that is no report");
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException("the report cannot be read: " + e, e);
        }
    }
}
