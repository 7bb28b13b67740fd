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
    private @Nullable UcxWorker probed;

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
            return Map.of("UCX version", UcxLibrary.load(settings).version());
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
        if (!settings.isSet(UcxParams.TLS) && !UcxSupport.hostHasRdmaDevice()) {
            return Optional.of("the host has no RDMA device");
        }
        try {
            probed = UcxWorker.open(context);
            return new UcxSupport(settings).whyUnsupported(probed.resources());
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
        UcxWorker worker = probed != null ? probed : UcxWorker.open(context);
        probed = null;
        if (context.settings().isSet(UcxParams.TLS)) {
            Optional<String> whyUnsupported = new UcxSupport(context.settings()).whyNoTransport(worker.resources());
            if (whyUnsupported.isPresent()) {
                throw new VerbenaException(whyUnsupported.get(), "Set pml_ucx_tls to any, or use --mca pml ob1.");
            }
        }
        return UcxPml.open(context, worker);
    }
}
