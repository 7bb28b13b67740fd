package io.verbena.runtime.coll.offload;

import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.coll.Offload;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens the library on every rank of the job or on none, and closes it. */
final class OffloadProvider implements CollComponent.Provider {
    private final ProcessContext context;
    private final Settings settings;
    private final Log log;
    private @Nullable JobAllgather job;

    /** Null unless every rank has the library. */
    private @Nullable OffloadDriver driver;

    OffloadProvider(ProcessContext context) {
        this.context = context;
        settings = context.settings();
        log = Log.of("coll ucc", settings.get(UccComponent.VERBOSE));
    }

    @Override
    public void join(CollGroup world, Pml pml, ProgressEngine engine) {
        OffloadedKinds kinds = new OffloadedKinds(settings);
        job = new JobAllgather(world, new Schedule(context, pml), engine);
        Offload library = load();
        int patience = settings.get(UccComponent.INIT_TIMEOUT);
        byte[] loaded = job.poll(library != null, TimeUnit.SECONDS.toNanos(patience));
        if (loaded == null) {
            throw new VerbenaException(
                    "coll ucc is on here, but after " + patience + " s some rank has not joined in.",
                    "Give every rank the same coll settings. If UCC is only slow to load, raise coll_ucc_init_timeout_s.");
        }
        if (library == null) {
            return;
        }
        if (world.size() == 1 || JobAllgather.firstRefusal(loaded) >= 0) {
            library.close();
            return;
        }
        library.connect(context, job);
        driver = new OffloadDriver(context, pml, library, kinds, log);
        context.progress().add(driver);
    }

    /** A site's file that turns on hcoll for Open MPI must not stop the jobs of a host that has no UCC. */
    private @Nullable Offload load() {
        try {
            Offload library = ServiceLoader.load(Offload.class, Offload.class.getClassLoader())
                    .findFirst()
                    .orElseThrow(() -> new VerbenaException(
                            "coll-ucc.jar is missing.", "Put it on the class path, beside Verbena's other jars."));
            String name = library.load(
                    context,
                    settings.get(UccComponent.LIBRARY_DIR),
                    String.join(",", settings.get(UccComponent.LAYERS)));
            if (context.self().rank() == 0) {
                log.log(OffloadDriver.LOG_LIBRARY, "loaded " + name);
            }
            return library;
        } catch (VerbenaException e) {
            if (UccComponent.isDemanded(settings)) {
                throw new VerbenaException(
                        "coll ucc cannot run: " + e.what(), e.fix() + " Or set coll_ucc_enable to 0.", e);
            }
            context.warn("coll_hcoll_enable and coll_fca_enable lead to UCC, but the job's collectives do without: "
                    + e.what() + "\n  Fix:   " + e.fix() + " Or set coll_ucc_enable to 0.");
            return null;
        }
    }

    @Override
    public @Nullable CollModule attach(CollGroup group) {
        if (driver == null
                || group.remoteSize() > 0
                || group.size() < Math.max(2, settings.get(UccComponent.LEAST_RANKS))) {
            return null;
        }
        for (int rank = 0; rank < group.size(); rank++) {
            if (group.peer(rank).isOfOtherJob()) {
                return null;
            }
        }
        return new OffloadModule(driver, group);
    }

    @Override
    public void leave() {
        if (driver != null) {
            JobAllgather all = Objects.requireNonNull(job);
            // The first round serves the ranks that are still at work, so the second has their last word.
            all.poll(true, ProgressEngine.FOREVER);
            byte[] idle = Objects.requireNonNull(all.poll(driver.isIdle(), ProgressEngine.FOREVER));
            context.progress().remove(driver);
            // The library cannot give up a call that some rank never joined, and would wait for it as it closed.
            if (JobAllgather.firstRefusal(idle) < 0) {
                driver.close();
            }
            driver = null;
        }
    }
}
