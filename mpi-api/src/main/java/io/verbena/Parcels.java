package io.verbena;

import io.verbena.codec.CodecException;
import io.verbena.codec.ValueCodec;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.Seals;
import io.verbena.runtime.value.ValueKind;
import io.verbena.runtime.value.ValueMessages;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns an application's values into {@link Parcel}s and back, on one rank of one communicator. Call with the progress token held. */
@Hot(onFirstUse = true)
final class Parcels {
    private final ValueMessages messages;
    private final int rank;
    private final @Nullable Serializer serializer;

    /** Made for the first object. */
    private @Nullable ValueCodec codec;

    Parcels(ValueMessages messages, int rank, @Nullable Serializer serializer) {
        this.messages = messages;
        this.rank = rank;
        this.serializer = serializer;
    }

    @Nullable
    Serializer serializer() {
        return serializer;
    }

    /** Throws if the value cannot be sent. */
    Parcel pack(@Nullable Object value) {
        return pack(value, false);
    }

    /** Like {@link #pack(Object)}, for a send that starts before the next value is packed. */
    Parcel packToSendNow(@Nullable Object value) {
        return pack(value, true);
    }

    @Hot
    private Parcel pack(@Nullable Object value, boolean sentNow) {
        if (value == null) {
            return Parcel.NULL;
        }
        ValueKind kind = NumberBuffers.kindOf(value);
        if (kind != null) {
            Parcel parcel = new Parcel(kind, NumberBuffers.dataOf(value), NumberBuffers.countOf(value));
            if (kind.javaClass != value.getClass()) {
                messages.checkSent(kind, parcel.data(), parcel.count());
            }
            return parcel;
        }
        kind = NumberBuffers.findScalarKind(value.getClass());
        if (kind == null) {
            return encode(value, sentNow);
        }
        Object one = kind.allocate(1);
        Array.set(one, 0, value);
        return new Parcel(kind, one, 1);
    }

    /** What stands for a value that this rank has failed to give. */
    @Cold
    Parcel failure(MpiError error) {
        return Parcel.ofFailure(
                error.errorClass(), "rank " + rank + " has failed to send its value: " + error.detail());
    }

    @Hot
    private Parcel encode(Object value, boolean sentNow) {
        ValueCodec encoder = codec();
        try {
            int end = encoder.write(value, Seals.BYTES);
            byte[] bytes = sentNow && !messages.isReadLater(ValueKind.OBJECT, end)
                    ? encoder.bytes()
                    : Arrays.copyOf(encoder.bytes(), end);
            messages.seals().seal(bytes);
            return new Parcel(ValueKind.OBJECT, bytes, end);
        } catch (CodecException e) {
            throw new MpiError(ErrorClass.TYPE, String.valueOf(e.getMessage()), e.getCause());
        } catch (OutOfMemoryError e) {
            throw new MpiError(
                    ErrorClass.NO_MEM, "there is no room to encode " + NumberBuffers.nameOf(value) + "; raise -Xmx", e);
        } finally {
            encoder.release();
        }
    }

    /** The value of a parcel that has arrived. Throws if that stands for a failure. */
    @Hot
    @Nullable
    Object open(Parcel parcel) {
        ValueKind kind = parcel.kind();
        if (kind == ValueKind.FAILURE) {
            throw parcel.toError();
        }
        if (kind == ValueKind.OBJECT) {
            return decode((byte[]) parcel.data());
        }
        return kind == ValueKind.NULL ? null : kind.scalar ? Array.get(parcel.data(), 0) : parcel.data();
    }

    /** Like {@link #open(Parcel)}, for a value that must be null or of a class. */
    @Hot
    @Nullable
    Object open(Parcel parcel, Class<?> type, int source) {
        Object value = open(parcel);
        if (type.isPrimitive() ? parcel.kind().javaClass != type : value != null && !type.isInstance(value)) {
            throw mismatch(value, NumberBuffers.nameOfClass(type), source);
        }
        return value;
    }

    @Hot
    private @Nullable Object decode(byte[] bytes) {
        if (!messages.seals().isSealed(bytes)) {
            throw new MpiError(
                    ErrorClass.TYPE, "an object has arrived that no rank of the job has sent; it is not read");
        }
        try {
            return codec().read(bytes, Seals.BYTES, bytes.length - Seals.BYTES);
        } catch (CodecException e) {
            throw new MpiError(
                    ErrorClass.TYPE, "rank " + rank + " cannot read a value: " + e.getMessage(), e.getCause());
        }
    }

    /** The error for a parcel that has come in place of so many elements of a kind. */
    @Cold
    MpiError unwanted(Parcel parcel, ValueKind wanted, long count, int source) {
        if (parcel.kind() != wanted) {
            return mismatch(open(parcel), NumberBuffers.nameOfClass(wanted.javaClass), source);
        }
        return new MpiError(
                ErrorClass.TRUNCATE,
                "rank " + source + " sent " + NumberBuffers.nameOfClass(wanted.javaClass) + " of " + parcel.count()
                        + " elements, but rank " + rank + " gave one of " + count + " to hold it");
    }

    @Cold
    MpiError mismatch(@Nullable Object sent, String wanted, int source) {
        return new MpiError(
                ErrorClass.TYPE,
                "rank " + source + " sent " + NumberBuffers.nameOf(sent) + ", but rank " + rank + " expects " + wanted);
    }

    private ValueCodec codec() {
        if (codec == null) {
            codec = Codecs.create(serializer);
        }
        return codec;
    }
}
