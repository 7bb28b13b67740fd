package io.verbena.bench.openib;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Does the least that lets a message arrive: it copies the bytes, and notes the completions. */
final class IdleQueuePair implements QueuePair, DatagramQueue {
    private static final int MASK = 2047;

    private final List<IdleQueuePair> all;
    private final int number;
    private final Completions completions;
    private final Receives receives;
    private IdleQueuePair peer = this;

    static final class Completions implements CompletionQueue {
        private final long[] ids = new long[MASK + 1];
        private final int[] queuePairs = new int[MASK + 1];
        private final int[] lengths = new int[MASK + 1];
        private int batch;
        private int polled;
        private int added;

        void add(long id, int queuePair, int length) {
            int at = added++ & MASK;
            ids[at] = id;
            queuePairs[at] = queuePair;
            lengths[at] = length;
        }

        @Override
        public int poll() {
            batch = polled;
            polled += Math.min(BATCH, added - polled);
            return polled - batch;
        }

        @Override
        public long id(int index) {
            return ids[(batch + index) & MASK];
        }

        @Override
        public int status(int index) {
            return SUCCESS;
        }

        @Override
        public int queuePair(int index) {
            return queuePairs[(batch + index) & MASK];
        }

        @Override
        public int length(int index) {
            return lengths[(batch + index) & MASK];
        }
    }

    static final class Receives implements Device.SharedQueue {
        private final long[] ids = new long[MASK + 1];
        private final long[] addresses = new long[MASK + 1];
        private int taken;
        private int added;

        @Override
        public void addReceive(long id, long address, int length, int localKey) {
            ids[added & MASK] = id;
            addresses[added++ & MASK] = address;
        }

        @Override
        public void commitReceives() {}

        @Override
        public void armLimit(int buffers) {}
    }

    IdleQueuePair(List<IdleQueuePair> all, CompletionQueue completions, Device.@Nullable SharedQueue shared) {
        this.all = all;
        this.completions = (Completions) completions;
        receives = shared == null ? new Receives() : (Receives) shared;
        number = all.size();
        all.add(this);
    }

    private void receive(long from, int length, int offset) {
        int at = receives.taken++ & MASK;
        Copies.copy(Memory.ALL, from, Memory.ALL, receives.addresses[at] + offset, length);
        completions.add(receives.ids[at], number, offset + length);
    }

    private void finish(long id, int flags) {
        if ((flags & SIGNALED) != 0) {
            completions.add(id, number, 0);
        }
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public void connect(AddressVector route, int remoteNumber, int firstPacket, Reliability reliability) {
        peer = all.get(remoteNumber);
    }

    @Override
    public void send(long id, long address, int length, int localKey, int flags) {
        peer.receive(address, length, 0);
        finish(id, flags);
    }

    @Override
    public void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber) {
        all.get(remoteNumber).receive(address, length, HEADER);
        finish(id, SIGNALED);
    }

    @Override
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        Copies.copy(Memory.ALL, address, Memory.ALL, remoteAddress, length);
        finish(id, flags);
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long resolve(AddressVector route) {
        return 0;
    }

    @Override
    public boolean storesWritesInOrder() {
        return true;
    }

    @Override
    public void reset() {}

    @Override
    public void close() {}

    @Override
    public void halt() {}

    @Override
    public void addReceive(long id, long address, int length, int localKey) {
        receives.addReceive(id, address, length, localKey);
    }

    @Override
    public void commitReceives() {}
}
