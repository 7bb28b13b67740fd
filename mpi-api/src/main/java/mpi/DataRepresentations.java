package mpi;

import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.io.Representation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The data representations, by name. Use with the progress token held. Methods throw {@link MpiError}. */
final class DataRepresentations {
    private static final String EXTERNAL32 = "external32";

    /** Big-endian too, but with each datatype padded as it is in memory. */
    private static final String EXTERNAL32_PADDED = "external32-padded";

    private static final List<String> PREDEFINED = List.of("native", "internal", EXTERNAL32, EXTERNAL32_PADDED);
    private static final Map<String, DataRepresentation> REGISTERED = new HashMap<>();

    private DataRepresentations() {}

    static void register(@Nullable String name, @Nullable DataRepresentation representation) {
        String key = Arguments.given(name, "the name");
        if (key.length() >= MPI.MAX_DATAREP_STRING) {
            throw new MpiError(
                    ErrorClass.ARG, "the name must be shorter than " + MPI.MAX_DATAREP_STRING + " characters");
        }
        if (isPredefined(key)
                || REGISTERED.putIfAbsent(key, Arguments.given(representation, "the representation")) != null) {
            throw new MpiError(ErrorClass.DUP_DATAREP, "there is a data representation \"" + key + "\" already");
        }
    }

    /** Returns a known name as it is stored. */
    static String known(@Nullable String name) {
        String key = Arguments.given(name, "the data representation");
        if (isPredefined(key)) {
            return key.toLowerCase(Locale.ROOT);
        }
        if (!REGISTERED.containsKey(key)) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_DATAREP,
                    "\"" + key + "\" is none of " + PREDEFINED + ", and has not been registered");
        }
        return key;
    }

    private static boolean isPredefined(String name) {
        return PREDEFINED.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Where a datatype's bytes lie in a file. */
    static TypeMap layoutOf(String name, Datatype type) {
        TypeMap inMemory = Datatype.describedBy(type);
        return name.equals(EXTERNAL32) ? TypeContents.unaligned(type) : inMemory;
    }

    /** The conversion of a datatype's elements; null if there is none. */
    static @Nullable Representation of(String name, Datatype type) {
        DataRepresentation own = REGISTERED.get(name);
        if (own == null) {
            return name.equals(EXTERNAL32) || name.equals(EXTERNAL32_PADDED) ? Representation.EXTERNAL32 : null;
        }
        return (toFile, packed, _, count) -> {
            // A segment that the application kept must not reach the library's memory later.
            try (Arena call = Arena.ofConfined()) {
                MemorySegment lent = packed.reinterpret(call, null);
                if (toFile) {
                    own.toFile(lent, type, count);
                } else {
                    own.fromFile(lent, type, count);
                }
            } catch (MPIException | RuntimeException e) {
                throw new MpiError(
                        ErrorClass.CONVERSION, "the data representation \"" + name + "\" failed with " + e, e);
            }
        };
    }
}
