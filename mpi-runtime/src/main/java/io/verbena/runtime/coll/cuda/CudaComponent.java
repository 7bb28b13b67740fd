package io.verbena.runtime.coll.cuda;

import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Selection;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollDeclarations;
import io.verbena.spi.job.ProcessContext;
import java.util.List;
import java.util.Optional;

/** Lets the other components work on device buffers. It has no algorithms of its own, and is off until asked for. */
public final class CudaComponent implements CollComponent {
    private static final Param<Boolean> ENABLED = Param.bool("mpi_cuda_support")
            .synonym("opal_cuda_support")
            .level(3)
            .help("Load the CUDA driver, so that every call accepts a MemorySegment over a device pointer. Naming cuda"
                    + " in the coll list, or setting coll_cuda_priority above 0, does the same.");

    private static final Param<Integer> PRIORITY = Param.integer("coll_cuda_priority")
            .defaultValue(78)
            .level(6)
            .help("Setting this above 0 turns on GPU buffers, and 0 keeps them off.");

    private static final Param<String> LIBRARY = Param.string("coll_cuda_library")
            .defaultValue("libcuda.so.1")
            .level(6)
            .help("Name or path of the CUDA driver library.");

    /** Called by {@link java.util.ServiceLoader}. */
    public CudaComponent() {}

    /** Whether the user has asked for device buffers. */
    public static boolean isRequested(Settings settings) {
        Framework<CollComponent> coll = CollDeclarations.framework();
        boolean asked = settings.isSet(ENABLED)
                ? settings.get(ENABLED)
                : settings.isSet(PRIORITY) || coll.isRequested(settings, "cuda");
        return asked
                && settings.get(PRIORITY) > 0
                && Selection.read(settings, coll.selection(), coll.components()).allows(new CudaComponent());
    }

    /** Whether device buffers have been asked for, and the driver loads. */
    public static boolean isUsable(Settings settings) {
        if (!isRequested(settings)) {
            return false;
        }
        try {
            var _ = new CudaDriver(settings.get(LIBRARY));
            return true;
        } catch (VerbenaException e) {
            return false;
        }
    }

    @Override
    public String name() {
        return "cuda";
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(ENABLED, PRIORITY, LIBRARY);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Optional<String> unavailable(Settings settings) {
        return isRequested(settings)
                ? Optional.empty()
                : Optional.of("it is off; set mpi_cuda_support to 1 for GPU buffers");
    }

    @Override
    public boolean bringsDevice(Settings settings) {
        return isRequested(settings);
    }

    @Override
    public Provider open(ProcessContext context) {
        return new CudaDriver(context.settings().get(LIBRARY));
    }
}
