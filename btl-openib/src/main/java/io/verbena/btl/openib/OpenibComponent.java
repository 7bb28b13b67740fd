package io.verbena.btl.openib;

import io.verbena.btl.openib.binding.NativeVerbs;
import io.verbena.btl.openib.config.ConnectMethod;
import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.MemoryParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.select.HcaMap;
import io.verbena.btl.openib.select.IpAddressFilter;
import io.verbena.btl.openib.select.PortNameFilter;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.topology.RdmaDevices;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;

/** Declares btl openib. */
public final class OpenibComponent implements BtlComponent {
    private static final Param<Integer> EXCLUSIVITY = Param.integer("btl_openib_exclusivity")
            .defaultValue(1024)
            .level(7)
            .help("Rank of openib among the BTLs. A peer is served by the highest that reaches it.");

    /** Called by {@link java.util.ServiceLoader}. */
    public OpenibComponent() {}

    @Override
    public String name() {
        return "openib";
    }

    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(PortParams.ALL);
        all.addAll(DataParams.ALL);
        all.addAll(MemoryParams.OF_COMPONENT);
        all.add(EXCLUSIVITY);
        return all;
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(EXCLUSIVITY);
    }

    @Override
    public Reach reach() {
        return Reach.NETWORK;
    }

    @Override
    public void check(Settings settings) {
        PortNameFilter.check(settings);
        IpAddressFilter.check(settings);
        HcaMap.check(settings);
        ConnectMethod.allowed(settings);
        // Queues that the user has not set may come from the defaults of a device, which only its host knows.
        if (settings.isSet(DataParams.RECEIVE_QUEUES)) {
            ReceiveQueues.of(settings, null, true);
        }
    }

    /** The library is looked for only if there is a device, or the user wants to know. */
    @Override
    public Optional<String> unavailable(Settings settings) {
        String noDevice = RdmaDevices.offerVerbs()
                ? ""
                : "there is no RDMA device (no /dev/infiniband/uverbs*; is ib_uverbs loaded?)";
        if ((noDevice.isEmpty() || FRAMEWORK.isRequested(settings, name())) && !hasLibrary()) {
            return Optional.of(NativeVerbs.LIBRARY + " is not installed (it is in libibverbs1 or rdma-core)"
                    + (noDevice.isEmpty() ? "" : ", and " + noDevice));
        }
        return noDevice.isEmpty() ? Optional.empty() : Optional.of(noDevice);
    }

    private static boolean hasLibrary() {
        try {
            return NativeLibrary.open(NativeVerbs.LIBRARY).address("ibv_get_device_list") != 0;
        } catch (IllegalArgumentException | NoSuchElementException missing) {
            return false;
        }
    }

    @Override
    public List<? extends Btl> open(ProcessContext context, FragmentHandler handler) {
        return Openib.open(context, handler, new NativeVerbs(), ProcFs.ROOT);
    }
}
