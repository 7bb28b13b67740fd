package io.verbena.runtime;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.cuda.CudaComponent;
import io.verbena.runtime.instance.InstanceDeclarations;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The standard's hints on the kinds of memory that calls may be given. */
public final class MemoryKinds {
    private static final String SUPPORTED = "mpi_memory_alloc_kinds";
    private static final String ASSERTED = "mpi_assert_memory_alloc_kinds";
    private static final Set<String> OF_HOST =
            Set.of("system", "mpi", "mpi:alloc_mem", "mpi:win_allocate", "mpi:win_allocate_shared");
    private static final Set<String> OF_CUDA = Set.of("cuda", "cuda:host", "cuda:device", "cuda:managed");

    private MemoryKinds() {}

    /**
     * A handle's hints as the application reads them. The supported kinds are the two that always are, and those that
     * the hints or else the job's settings ask for. An assertion that names any other kind is not in force.
     */
    public static Map<String, String> report(Settings settings, Map<String, String> hints) {
        Map<String, String> all = new LinkedHashMap<>(hints);
        String asked = hints.get(SUPPORTED);
        Set<String> kinds = new LinkedHashSet<>(List.of("mpi", "system"));
        (asked != null ? kindsIn(asked) : settings.get(InstanceDeclarations.MEMORY_KINDS).stream())
                .filter(kind -> isSupported(settings, kind))
                .forEach(kinds::add);
        all.put(SUPPORTED, String.join(",", kinds));
        if (!kindsIn(hints.getOrDefault(ASSERTED, "system")).allMatch(kind -> isSupported(settings, kind))) {
            all.remove(ASSERTED);
        }
        return all;
    }

    private static Stream<String> kindsIn(String list) {
        return Stream.of(list.split(",", -1)).map(String::strip);
    }

    private static boolean isSupported(Settings settings, String kind) {
        return OF_HOST.contains(kind) || (OF_CUDA.contains(kind) && CudaComponent.isUsable(settings));
    }
}
