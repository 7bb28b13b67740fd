package io.verbena.btl.openib.config;

import io.verbena.mca.Setting;
import org.jspecify.annotations.Nullable;

/**
 * What the ini files say of one device, and the user's parameters over that.
 *
 * @param mtu in bytes
 */
public record DeviceDefaults(
        int mtu,
        boolean eagerRdma,
        int maxInline,
        boolean ignored,
        @Nullable Setting receiveQueues) {}
