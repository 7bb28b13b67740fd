package io.verbena.btl.openib.fake;

import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The receive buffers of one queue pair, or shared ones. */
final class FakeReceives implements XrcDomain.NumberedQueue {
    record Posted(long id, MemorySegment bytes) {}

    final FakeDevice device;

    /** For a queue of an XRC domain, where it reports. */
    FakeCompletions completions;

    private final int number;
    private final int depth;
    private final List<Posted> added = new ArrayList<>();
    private final ArrayDeque<Posted> posted = new ArrayDeque<>();
    private int limit;

    FakeReceives(FakeDevice device, int depth) {
        this.device = device;
        this.depth = depth;
        number = device.host.fabric.nextNumber();
    }

    /** Null if there is none. */
    Posted take() {
        Posted next = posted.poll();
        if (posted.size() < limit) {
            limit = 0;
            device.events.add(events -> events.onSharedQueueLow(this));
        }
        return next;
    }

    /** Drops the buffers. */
    void clear() {
        posted.clear();
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public void addReceive(long id, long address, int length, int localKey) {
        added.add(
                new Posted(id, device.range(localKey, address, length, Device.Access.LOCAL_WRITE, Device.Access.ALL)));
    }

    @Override
    public void commitReceives() {
        posted.addAll(added);
        added.clear();
        if (posted.size() > depth) {
            throw new AssertionError("a receive queue of " + depth + " overflowed");
        }
    }

    @Override
    public void armLimit(int buffers) {
        limit = buffers;
    }
}
