package io.verbena.runtime.wireup;

import io.verbena.mca.Log;
import io.verbena.platform.wireup.WireUp;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job of one process, started by no launcher. */
final class Singleton implements WireUp {
    private final Map<String, byte[]> values = new ConcurrentHashMap<>();

    @Override
    public String jobName() {
        return "singleton";
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public int appNumber() {
        return 0;
    }

    @Override
    public int universeSize() {
        return Runtime.getRuntime().availableProcessors();
    }

    @Override
    public int hostOf(int rank) {
        return 0;
    }

    @Override
    public void put(String key, byte[] value) {
        values.put(key, value.clone());
    }

    @Override
    public void fence() {}

    @Override
    public byte[] get(int rank, String key) {
        return Objects.requireNonNull(values.get(key), key).clone();
    }

    @Override
    public void raise(String key, byte[] value) {
        put(key, value);
    }

    @Override
    public byte @Nullable [] raised(String key) {
        return values.get(key);
    }

    @Override
    public void warn(String message) {
        System.err.println(Log.origin() + " warning: " + message);
    }

    @Override
    public void abort(int status, String message) {
        System.out.flush();
        System.err.println(Log.origin() + " rank 0: " + message);
    }

    @Override
    public void finish() {}
}
