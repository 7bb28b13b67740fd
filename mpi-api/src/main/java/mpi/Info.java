package mpi;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.JobInfo;
import io.verbena.runtime.MemoryKinds;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as keys with values. Keys keep the order in which they were first set. Any thread may call, also before Init and after Finalize. */
@SuppressWarnings("AvoidCommonTypeNames") // The name is Open MPI's.
public final class Info implements Freeable, Cloneable {
    private final boolean predefined;
    private @Nullable Map<String, String> hints;

    /** Makes an object with no keys. */
    public Info() throws MPIException {
        this(Map.of());
    }

    /** Holds a copy of these hints. */
    Info(Map<String, String> hints) {
        this(new LinkedHashMap<>(hints), false);
    }

    /** Takes over a map; without one, this is the null handle. */
    Info(@Nullable Map<String, String> hints, boolean predefined) {
        this.hints = hints;
        this.predefined = predefined;
    }

    /** Returns what {@code MPI.INFO_ENV} would hold after an Init with these arguments, but for the thread level. */
    public static Info createEnv(String @Nullable [] args) throws MPIException {
        Map<String, String> entries = new LinkedHashMap<>();
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime != null) {
            runtime.job().describe(entries, args);
        } else {
            Calls.runAnyTime(() -> JobInfo.describeOutside(entries, args));
        }
        return new Info(entries, false);
    }

    /** What a handle's {@code getInfo} returns: its hints, and the kinds of memory that it takes. */
    static Info reporting(Map<String, String> hints) {
        return new Info(MemoryKinds.report(Calls.running().settings(), hints), false);
    }

    /** A copy of the hints in an argument. {@code INFO_NULL} and Java's null have none. */
    static Map<String, String> hintsOf(@Nullable Info info) {
        return info == null || (info.predefined && info.hints == null) ? new LinkedHashMap<>() : info.copy();
    }

    /** Sets a key of fewer than {@code MPI.MAX_INFO_KEY} characters to a value of fewer than {@code MPI.MAX_INFO_VAL}. */
    public void set(String key, String value) throws MPIException {
        Calls.runAnyTime(() -> {
            checkKey(key);
            if (Arguments.given(value, ErrorClass.INFO_VALUE, "the value").length() >= MPI.MAX_INFO_VAL) {
                throw new MpiError(
                        ErrorClass.INFO_VALUE,
                        "the value has " + value.length() + " characters, and may have " + (MPI.MAX_INFO_VAL - 1));
            }
            synchronized (this) {
                live().put(key, value);
            }
        });
    }

    /** Returns a key's value, or null if it has none. */
    public @Nullable String get(String key) throws MPIException {
        return Calls.<@Nullable String>anyTime(() -> {
            checkKey(key);
            synchronized (this) {
                return live().get(key);
            }
        });
    }

    /** Removes a key, which must be there. */
    public void delete(String key) throws MPIException {
        Calls.runAnyTime(() -> {
            checkKey(key);
            synchronized (this) {
                if (live().remove(key) == null) {
                    throw new MpiError(ErrorClass.INFO_NOKEY, "there is no key \"" + key + "\"");
                }
            }
        });
    }

    /** Returns the number of keys. */
    public int size() throws MPIException {
        return snapshot().size();
    }

    /** Returns the key at an index from 0 to {@code size() - 1}. */
    public String getKey(int index) throws MPIException {
        List<String> keys = List.copyOf(snapshot().keySet());
        if (index < 0 || index >= keys.size()) {
            throw Calls.raise(new MpiError(ErrorClass.ARG, "there is no key " + index + " among " + keys.size()));
        }
        return keys.get(index);
    }

    /** Returns an independent copy. */
    public Info dup() throws MPIException {
        return new Info(snapshot(), false);
    }

    /** Like {@link #dup()}, with any {@link MPIException} wrapped in an unchecked one. */
    @Override
    public Info clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public void free() throws MPIException {
        snapshot();
        if (predefined) {
            throw Calls.raise(new MpiError(ErrorClass.INFO, "INFO_ENV cannot be freed"));
        }
        hints = null;
    }

    @Override
    public void close() throws MPIException {
        if (!isNull() && !predefined) {
            free();
        }
    }

    /** Tells whether this is {@code MPI.INFO_NULL} or has been freed. */
    public boolean isNull() {
        return hints == null;
    }

    /** The hints themselves, not a copy. Use with this object's lock held. */
    Map<String, String> live() {
        if (hints == null) {
            throw new MpiError(ErrorClass.INFO, predefined ? "the info is INFO_NULL" : "the info has been freed");
        }
        return hints;
    }

    private Map<String, String> snapshot() throws MPIException {
        return Calls.anyTime(this::copy);
    }

    private synchronized Map<String, String> copy() {
        return new LinkedHashMap<>(live());
    }

    private static void checkKey(String key) {
        if (Arguments.given(key, ErrorClass.INFO_KEY, "the key").isEmpty() || key.length() >= MPI.MAX_INFO_KEY) {
            throw new MpiError(
                    ErrorClass.INFO_KEY,
                    "the key \"" + key + "\" must have from 1 to " + (MPI.MAX_INFO_KEY - 1) + " characters");
        }
    }
}
