package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.verbs.Device;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.rcache.Registrar;
import io.verbena.spi.rcache.RegistrationBudget;
import io.verbena.spi.rcache.RegistrationCache;
import org.jspecify.annotations.Nullable;

/** Registers memory with the devices, users' buffers and the transport's own, within one {@link RegistrationBudget}. */
public final class LockedMemory {
    private final MemoryLimits limits;
    private final RegistrationBudget budget;

    private record UserRegion(Device.Region region) implements Registrar.Pinned {
        @Override
        public long localKey() {
            return region.localKey();
        }

        @Override
        public long remoteKey() {
            return Integer.toUnsignedLong(region.remoteKey());
        }

        @Override
        public void close() {
            region.close();
        }
    }

    /** Keeps {@code reserved} bytes of the limit from users' buffers, for the transport's own. */
    public LockedMemory(Settings settings, MemoryLimits limits, long reserved) {
        this.limits = limits;
        budget = new RegistrationBudget(settings, limits.memlock(), reserved);
    }

    /** Makes the cache of a device that can translate {@code deviceLimit} bytes. */
    public RegistrationCache cacheFor(Device device, long deviceLimit) {
        Registrar registrar = (address, length, writable) -> {
            Device.Region region =
                    device.register(address, length, writable ? Device.Access.ALL : Device.Access.REMOTE_READ);
            return region == null ? null : new UserRegion(region);
        };
        return new RegistrationCache(budget, registrar, deviceLimit);
    }

    public void publish(PerfVariables variables) {
        budget.publish(variables, "btl_openib");
        variables.add("btl_openib_buffer_bytes", "Bytes of the transport's own registered buffers.", budget::ownBytes);
    }

    public String statistics() {
        return budget.statistics();
    }

    /** The error for buffers of our own that could not be registered. */
    public VerbenaException shortage(long bytes) {
        return limits.shortage(budget.ownBytes() + bytes);
    }

    /** Registers buffers of our own, for good. Returns null if even an empty cache leaves no room. */
    Device.@Nullable Region registerOwn(Device device, long address, long length, Device.Access access) {
        return budget.registerOwn(length, () -> device.register(address, length, access));
    }
}
