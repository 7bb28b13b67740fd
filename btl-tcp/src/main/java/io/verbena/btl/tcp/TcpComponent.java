package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** Declares the TCP BTL. */
public final class TcpComponent implements BtlComponent {
    static final String CARD_KEY = "btl_tcp";

    /** Called by {@link java.util.ServiceLoader}. */
    public TcpComponent() {}

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public List<Param<?>> parameters() {
        return TcpParams.ALL;
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(TcpParams.EXCLUSIVITY);
    }

    @Override
    public void check(Settings settings) {
        if (settings.isSet(InterfaceFilter.IF_INCLUDE)
                || settings.isSet(InterfaceFilter.IF_EXCLUDE)
                || settings.isSet(InterfaceFilter.DISABLE_FAMILY)) {
            InterfaceFilter.of(settings);
        }
    }

    @Override
    public Reach reach() {
        return Reach.NETWORK;
    }

    @Override
    public List<? extends Btl> open(ProcessContext context, FragmentHandler handler) {
        return List.of(TcpBtl.open(context, handler));
    }
}
