package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.mca.VerbenaException;
import java.util.Arrays;
import java.util.List;

/**
 * Completion queues that never overflow, which would be fatal. Not every device can resize one, so a full one gets a
 * successor. Each has room for all the shared buffers, which any of its queue pairs may take.
 */
public final class CompletionQueues {
    private final Device device;
    private final int shared;
    private CompletionQueue[] all = {};
    private int[] unreserved = {};
    private int nextSize;

    public CompletionQueues(Device device, List<QueueSpec> specs, int firstSize) {
        this.device = device;
        nextSize = firstSize;
        int buffers = 0;
        for (QueueSpec spec : specs) {
            buffers += spec instanceof QueueSpec.Shared ? spec.buffers() : 0;
        }
        shared = buffers;
    }

    /** Not a copy. */
    public CompletionQueue[] all() {
        return all;
    }

    /** One with room for this many more entries. */
    CompletionQueue reserve(int entries) {
        int index = 0;
        while (index < all.length && unreserved[index] < entries) {
            index++;
        }
        if (index == all.length) {
            add(entries);
        }
        unreserved[index] -= entries;
        return all[index];
    }

    void release(CompletionQueue queue, int entries) {
        unreserved[Arrays.asList(all).indexOf(queue)] += entries;
    }

    private void add(int entries) {
        int most = device.info().maxCompletions();
        if (shared + entries > most) {
            throw new VerbenaException(
                    DataParams.RECEIVE_QUEUES + " needs " + (shared + entries) + " completions, but "
                            + device.info().name() + " holds at most " + most + ".",
                    "Ask for fewer buffers.");
        }
        int size = Math.clamp(nextSize, shared + entries, most);
        CompletionQueue added = device.createCompletionQueue(size);
        all = Arrays.copyOf(all, all.length + 1);
        all[all.length - 1] = added;
        unreserved = Arrays.copyOf(unreserved, all.length);
        unreserved[all.length - 1] = size - shared;
        nextSize = (int) Math.min(4L * size, most);
    }
}
