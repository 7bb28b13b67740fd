package io.verbena.btl.openib.verbs;

import java.util.List;

/**
 * What a device is and can do.
 *
 * @param maxQueuePairs for all processes together
 * @param maxQueueDepth most work requests on one queue of a queue pair
 * @param maxSharedDepth most buffers on a shared queue; 0 if the device has no such queues
 * @param maxCompletions most entries in one completion queue
 * @param readDepth most reads and atomics in flight on one queue pair
 */
public record DeviceInfo(
        String name,
        int vendorId,
        int partId,
        int maxQueuePairs,
        int maxQueueDepth,
        int maxSharedDepth,
        int maxCompletions,
        int readDepth,
        boolean atomics,
        List<PortInfo> ports) {}
