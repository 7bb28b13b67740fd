package io.verbena.runtime.attribute;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The attribute keys of one kind of handle. Numbers are never reused, nor shared between kinds. Any thread may call. */
public final class Keyvals<H> {
    /** The predefined keys are below this. */
    private static final int FIRST = 12;

    private final AtomicInteger next;

    private final Map<Integer, Key<H>> keys = new ConcurrentHashMap<>();

    /** Values under a key that is {@code serialized} are held as {@link SerializedValue}. */
    record Key<H>(
            boolean serialized,
            @Nullable Copier<H> copier,
            @Nullable Deleter<H> deleter) {}

    /** Decides what the duplicate of a handle holds under a key. */
    public interface Copier<H> {
        @Nullable
        Object copy(H original, int keyval, Object value) throws Exception;
    }

    /** Hears that an attribute is going. */
    public interface Deleter<H> {
        void delete(H handle, int keyval, Object value) throws Exception;
    }

    /** The kinds of handle share one counter. */
    public Keyvals(AtomicInteger next) {
        this.next = next;
    }

    /** Makes a key whose values are copied by serialization, and passed on to duplicates. */
    public int create() {
        return add(new Key<>(true, null, null));
    }

    /** Makes a key whose values are held by reference. Without a copier, duplicates do not get them. */
    public int create(@Nullable Copier<H> copier, @Nullable Deleter<H> deleter) {
        return add(new Key<>(false, copier, deleter));
    }

    /** Attributes that use the key keep its callbacks. */
    public void free(int keyval) {
        if (keys.remove(keyval) == null) {
            throw unknown(keyval);
        }
    }

    Key<H> find(int keyval) {
        Key<H> key = keys.get(keyval);
        if (key == null) {
            throw unknown(keyval);
        }
        return key;
    }

    private int add(Key<H> key) {
        int keyval = FIRST + next.getAndIncrement();
        keys.put(keyval, key);
        return keyval;
    }

    private static MpiError unknown(int keyval) {
        return new MpiError(
                ErrorClass.KEYVAL,
                "key " + keyval + " was not made by createKeyval for this kind of handle, or has been freed");
    }
}
