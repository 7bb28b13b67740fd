package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;

/** The Unix socket of mpirun's daemon. It is non-blocking, since an interrupt would close a blocking channel. */
final class SocketLink implements PmiLink {
    private static final long FULL_PAUSE_NANOS = 1_000_000;

    private final SocketChannel channel;
    private final Selector readable;

    private SocketLink(SocketChannel channel) throws IOException {
        this.channel = channel;
        readable = Selector.open();
        channel.configureBlocking(false).register(readable, SelectionKey.OP_READ);
    }

    static SocketLink connect(String path) {
        boolean interrupted = Thread.interrupted();
        try {
            return new SocketLink(SocketChannel.open(UnixDomainSocketAddress.of(path)));
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot reach mpirun at " + path + ": " + e.getMessage(),
                    "Run the rank as mpirun's user, with that directory in sight. If no mpirun started this process,"
                            + " unset VERBENA_PMI_SOCKET.",
                    e);
        } finally {
            restore(interrupted);
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        while (buffer.hasRemaining()) {
            if (channel.write(buffer) == 0) {
                LockSupport.parkNanos(FULL_PAUSE_NANOS);
            }
        }
    }

    @Override
    public int read(byte[] into) throws IOException {
        boolean interrupted = false;
        try {
            int count;
            while ((count = channel.read(ByteBuffer.wrap(into))) == 0) {
                interrupted |= Thread.interrupted();
                readable.select();
                readable.selectedKeys().clear();
            }
            return count;
        } finally {
            restore(interrupted);
        }
    }

    @Override
    public void close() throws IOException {
        readable.close();
        channel.close();
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
