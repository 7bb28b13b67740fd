package io.verbena.bench.openib;

import io.verbena.platform.wireup.WireUp;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The launcher of two ranks that start one after the other in one thread, and pose as two hosts. */
record PairWireUp(int rank, Map<String, byte[]> store) implements WireUp {
    @Override
    public String jobName() {
        return "bench";
    }

    @Override
    public int size() {
        return 2;
    }

    @Override
    public int appNumber() {
        return 0;
    }

    @Override
    public int universeSize() {
        return 2;
    }

    @Override
    public int hostOf(int anyRank) {
        return anyRank;
    }

    @Override
    public void put(String key, byte[] value) {
        store.put(rank + key, value);
    }

    @Override
    public void fence() {}

    @Override
    public byte[] get(int owner, String key) {
        return Objects.requireNonNull(store.get(owner + key));
    }

    @Override
    public void raise(String key, byte[] value) {
        store.put(key, value);
    }

    @Override
    public byte @Nullable [] raised(String key) {
        return store.get(key);
    }

    @Override
    public void warn(String message) {
        System.err.println(message);
    }

    @Override
    public void abort(int status, String message) {
        throw new IllegalStateException(message);
    }

    @Override
    public void finish() {}
}
