package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.SerialBuffer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;

/** A {@link Buffer} as the data of a call with {@code MPI.PACKED}, whose count is a position in it. */
final class PackedMessage implements SerialBuffer {
    private final @Nullable Object buffer;
    private final int end;

    PackedMessage(@Nullable Object buffer, int end) {
        this.buffer = buffer;
        this.end = end;
    }

    @Override
    public int count() {
        if (!(buffer instanceof Buffer) || end < 0) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "MPI.PACKED needs an mpjbuf.Buffer, and as its count a position that Pack has returned");
        }
        return end;
    }

    @Override
    public void write(OutputStream out) throws IOException {
        sections().writeTo(new DataOutputStream(out), end);
    }

    @Override
    public void read(InputStream in, int count) throws IOException {
        sections().readFrom(new DataInputStream(in));
    }

    private Buffer sections() {
        return (Buffer) Objects.requireNonNull(buffer);
    }
}
