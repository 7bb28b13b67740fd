package io.verbena.btl.openib.fake;

import io.verbena.btl.openib.verbs.CompletionQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A completion queue that must never overflow. */
final class FakeCompletions implements CompletionQueue {
    /** {@code onPolled} frees the work's place in its queue. */
    record Entry(long id, int status, int queuePair, int length, Runnable onPolled) {}

    private final int capacity;
    private final ArrayDeque<Entry> waiting = new ArrayDeque<>();
    private final List<Entry> batch = new ArrayList<>();

    FakeCompletions(int capacity) {
        this.capacity = capacity;
    }

    void add(Entry entry) {
        if (waiting.size() == capacity) {
            throw new AssertionError("a completion queue of " + capacity + " overflowed");
        }
        waiting.add(entry);
    }

    /** Destroying a queue pair takes its entries away. */
    void purge(int queuePair) {
        waiting.removeIf(entry -> entry.queuePair == queuePair);
    }

    @Override
    public int poll() {
        batch.clear();
        while (batch.size() < BATCH && !waiting.isEmpty()) {
            batch.add(waiting.remove());
            batch.getLast().onPolled.run();
        }
        return batch.size();
    }

    @Override
    public long id(int index) {
        return batch.get(index).id;
    }

    @Override
    public int status(int index) {
        return batch.get(index).status;
    }

    @Override
    public int queuePair(int index) {
        return batch.get(index).queuePair;
    }

    @Override
    public int length(int index) {
        return batch.get(index).length;
    }
}
