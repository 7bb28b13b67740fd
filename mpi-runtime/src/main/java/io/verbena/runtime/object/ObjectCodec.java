package io.verbena.runtime.object;

import io.verbena.platform.net.SecretProof;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.Peer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link SerialBuffer} into the body of a message, and back. A body is the job's seal, the number of elements, and their
 * stream. Reading a stream can run any class's code, and UCX's listeners let anyone connect, so nothing is read
 * without the seal, which only ranks of the job can know.
 *
 * <p>What cannot be written becomes a body too, which makes its readers fail instead of wait.
 */
public final class ObjectCodec {
    private static final int SEAL = 16;
    private static final int HEAD = SEAL + Integer.BYTES;

    /** As the number of elements: the text of the sender's error follows. */
    private static final int FAILED = -1;

    private final byte[] seal = new byte[SEAL];
    private final int rank;

    /** A body, and what its sender must throw once that is on its way. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Body(byte[] bytes, int count, @Nullable MpiError failure) {
        public void check() {
            if (failure != null) {
                throw failure;
            }
        }
    }

    public ObjectCodec(Peer self) {
        rank = self.rank();
        SecretProof.sign(self.job().secret(), "objects".getBytes(StandardCharsets.US_ASCII), ByteBuffer.wrap(seal));
    }

    public Body encode(SerialBuffer buffer) {
        try {
            int count = buffer.count();
            ByteArrayOutputStream out = begin(count);
            buffer.write(out);
            return new Body(out.toByteArray(), count, null);
        } catch (MpiError e) {
            return encode(e);
        } catch (IOException | OutOfMemoryError e) {
            return encode(new MpiError(
                    ErrorClass.NO_MEM,
                    "the objects cannot be serialised, and must take less than 2 GiB and fit the heap: " + e,
                    e));
        }
    }

    /** The body that passes an error on. */
    public Body encode(MpiError failure) {
        ByteArrayOutputStream out = begin(FAILED);
        out.writeBytes(("rank " + rank + " of the job has failed in the call: " + failure.detail())
                .getBytes(StandardCharsets.UTF_8));
        return new Body(out.toByteArray(), 0, failure);
    }

    private ByteArrayOutputStream begin(int count) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(512);
        out.writeBytes(ByteBuffer.allocate(HEAD).put(seal).putInt(count).array());
        return out;
    }

    /** Reads the body that lies in a range of an array. */
    public void decode(byte[] bytes, int start, int length, SerialBuffer buffer) {
        if (length < HEAD || !MessageDigest.isEqual(seal, Arrays.copyOfRange(bytes, start, start + SEAL))) {
            throw notObjects();
        }
        int count = ByteBuffer.wrap(bytes).getInt(start + SEAL);
        if (count == FAILED) {
            throw new MpiError(
                    ErrorClass.OTHER, new String(bytes, start + HEAD, length - HEAD, StandardCharsets.UTF_8));
        }
        if (count > buffer.count()) {
            throw new MpiError(
                    ErrorClass.TRUNCATE,
                    "the message has " + count + " elements, more than the " + buffer.count()
                            + " that the call asked for");
        }
        try {
            buffer.read(new ByteArrayInputStream(bytes, start + HEAD, length - HEAD), count);
        } catch (ClassNotFoundException e) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "the message holds an object of class " + e.getMessage()
                            + ", which is not on this rank's class path",
                    e);
        } catch (ArrayStoreException e) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "the message holds a " + e.getMessage() + ", which the receive's array cannot hold",
                    e);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new MpiError(ErrorClass.OTHER, "the message cannot be deserialised: " + e, e);
        }
    }

    static MpiError notObjects() {
        return new MpiError(
                ErrorClass.TYPE,
                "the message was not sent as MPI.OBJECT or MPI.PACKED by a rank of this job; receive it with the sender's datatype");
    }
}
