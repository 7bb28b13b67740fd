package mpi.ext;

import io.verbena.api.ProcessRuntime;
import io.verbena.mca.Settings;
import io.verbena.runtime.MpiRuntime;
import java.util.List;

/**
 * The extensions by name, so that a program can ask for one that this release may not have.
 *
 * <pre>{@code
 * if (Extensions.isAvailable("affinity")) {
 *     System.out.println(AffinityReport.current());
 * }
 * }</pre>
 */
public final class Extensions {
    /** The name of {@link AffinityReport}. */
    public static final String AFFINITY = "affinity";

    /** The name of {@link GpuSupport}, which can be asked whether or not there is a GPU. */
    public static final String CUDA = "cuda";

    private Extensions() {}

    /** Returns the names of this release's extensions. It needs no Init. */
    public static List<String> names() {
        return List.of(AFFINITY, CUDA);
    }

    /** Tells whether this release has an extension. The name may be in any letter case. It needs no Init. */
    public static boolean isAvailable(String name) {
        return names().stream().anyMatch(known -> known.equalsIgnoreCase(name));
    }

    /** The settings that the process runs with, or before Init those that it would. */
    static Settings settings() {
        MpiRuntime runtime = ProcessRuntime.current();
        return runtime == null ? Settings.load() : runtime.settings();
    }
}
