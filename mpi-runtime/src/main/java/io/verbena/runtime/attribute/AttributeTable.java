package io.verbena.runtime.attribute;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attributes of one handle. Use with the progress token held. Every method may throw {@link MpiError}. */
public final class AttributeTable<H> {
    private final Keyvals<H> keyvals;
    private final H handle;
    private final LinkedHashMap<Integer, Attribute<H>> byKeyval = new LinkedHashMap<>();

    private static final class Attribute<H> {
        private final int keyval;
        private final Keyvals.Key<H> key;
        private final Object value;

        /** Whether its delete callback is running, which may itself delete or replace it. */
        private boolean leaving;

        Attribute(int keyval, Keyvals.Key<H> key, Object value) {
            this.keyval = keyval;
            this.key = key;
            this.value = value;
        }
    }

    public AttributeTable(Keyvals<H> keyvals, H handle) {
        this.keyvals = keyvals;
        this.handle = handle;
    }

    /** Setting null leaves the handle without the attribute. */
    public void set(int keyval, @Nullable Object value) {
        Keyvals.Key<H> key = keyvals.find(keyval);
        Object held = value != null && key.serialized() ? new SerializedValue(value) : value;
        remove(keyval);
        if (held != null) {
            byKeyval.put(keyval, new Attribute<>(keyval, key, held));
        }
    }

    public @Nullable Object get(int keyval) {
        Attribute<H> attribute = byKeyval.get(keyval);
        if (attribute == null) {
            keyvals.find(keyval);
            return null;
        }
        return attribute.value instanceof SerializedValue serialized ? serialized.read() : attribute.value;
    }

    public void delete(int keyval) {
        if (!byKeyval.containsKey(keyval)) {
            keyvals.find(keyval);
        }
        remove(keyval);
    }

    /** Gives a duplicate what the keys' copiers say it should have. */
    public void copyTo(AttributeTable<H> duplicate) {
        for (Attribute<H> attribute : List.copyOf(byKeyval.values())) {
            Object value = copyOf(attribute);
            if (value != null) {
                duplicate.byKeyval.put(attribute.keyval, new Attribute<>(attribute.keyval, attribute.key, value));
            }
        }
    }

    /** Deletes all, newest first, as the handle is freed. */
    public void clear() {
        while (!byKeyval.isEmpty()) {
            remove(byKeyval.lastEntry().getKey());
        }
    }

    private @Nullable Object copyOf(Attribute<H> attribute) {
        Keyvals.Copier<H> copier = attribute.key.copier();
        if (copier == null) {
            return attribute.key.serialized() ? attribute.value : null;
        }
        try {
            return copier.copy(handle, attribute.keyval, attribute.value);
        } catch (Exception e) {
            throw callbackFailed("copy", attribute.keyval, e);
        }
    }

    /** The attribute stays while its callback runs, and for good if that fails. */
    private void remove(int keyval) {
        Attribute<H> attribute = byKeyval.get(keyval);
        if (attribute == null) {
            return;
        }
        Keyvals.Deleter<H> deleter = attribute.key.deleter();
        if (deleter != null && !attribute.leaving) {
            attribute.leaving = true;
            try {
                deleter.delete(handle, keyval, attribute.value);
            } catch (Exception e) {
                throw callbackFailed("delete", keyval, e);
            } finally {
                attribute.leaving = false;
            }
        }
        byKeyval.remove(keyval, attribute);
    }

    private static MpiError callbackFailed(String which, int keyval, Exception cause) {
        return new MpiError(ErrorClass.OTHER, "the " + which + " callback of key " + keyval + " threw " + cause, cause);
    }
}
