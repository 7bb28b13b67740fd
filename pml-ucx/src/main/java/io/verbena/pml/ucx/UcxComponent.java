package io.verbena.pml.ucx;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Declares pml ucx. UCX is loaded only for a job that could use it. */
public final class UcxComponent implements PmlComponent {
    /** Opened to see what UCX offers, and kept in case every host agrees on it. */
    private @Nullable Worker probed;

    /** Called by {@link java.util.ServiceLoader}. */
    public UcxComponent() {}

    @Override
    public String name() {
        return "ucx";
    }

    @Override
    public List<Param<?>> parameters() {
        return UcxParams.ALL;
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(UcxParams.PRIORITY);
    }

    @Override
    public Map<String, String> facts(Settings settings) {
        try {
            return Map.of("UCX version", Library.load(settings).version());
        } catch (VerbenaException e) {
            return Map.of("UCX version", "none: " + e.what());
        }
    }

    @Override
    public Optional<String> declines(ProcessContext context) {
        Settings settings = context.settings();
        if (!settings.isSet(UcxParams.TLS)
                && !settings.isSet(UcxParams.DEVICES)
                && !settings.isSet(UcxParams.PRIORITY)) {
            if (!context.hosts().spansHosts()) {
                return Optional.of("the job is on one host");
            }
            if (BtlComponent.FRAMEWORK.isRequested(settings, "tcp")
                    || BtlComponent.FRAMEWORK.isRequested(settings, "openib")) {
                return Optional.of("btl asks for a network by name, and only ob1 uses BTLs");
            }
        }
        if (!settings.isSet(UcxParams.TLS) && !Eligibility.hostHasRdmaDevice()) {
            return Optional.of("the host has no RDMA device");
        }
        try {
            probed = Worker.open(context);
            return new Eligibility(settings).objection(probed.resources());
        } catch (VerbenaException e) {
            return Optional.of(e.what());
        }
    }

    @Override
    public void passOver() {
        if (probed != null) {
            probed.close();
            probed = null;
        }
    }

    @Override
    public Pml open(ProcessContext context) {
        Worker worker = probed != null ? probed : Worker.open(context);
        probed = null;
        if (context.settings().isSet(UcxParams.TLS)) {
            Optional<String> objection = new Eligibility(context.settings()).transportObjection(worker.resources());
            if (objection.isPresent()) {
                throw new VerbenaException(objection.get(), "Set pml_ucx_tls to any, or use --mca pml ob1.");
            }
        }
        return UcxPml.open(context, worker);
    }
}
