package io.verbena.bench.launch;

import io.verbena.runtime.wireup.PmiLink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** One end of a connection in memory, which stands for a rank's Unix socket. */
final class MemoryChannel implements ByteChannel {
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> incoming;
    private final BlockingQueue<byte[]> outgoing;
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private volatile boolean open = true;

    MemoryChannel() {
        this(new LinkedBlockingQueue<>(), new LinkedBlockingQueue<>());
    }

    private MemoryChannel(BlockingQueue<byte[]> incoming, BlockingQueue<byte[]> outgoing) {
        this.incoming = incoming;
        this.outgoing = outgoing;
    }

    /** The other end. */
    PmiLink peer() {
        MemoryChannel other = new MemoryChannel(/* incoming= */ outgoing, /* outgoing= */ incoming);
        return new PmiLink() {
            @Override
            public void write(byte[] bytes) {
                other.write(ByteBuffer.wrap(bytes));
            }

            @Override
            public int read(byte[] into) throws IOException {
                return other.read(ByteBuffer.wrap(into));
            }

            @Override
            public void close() {
                other.close();
            }
        };
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        try {
            unread = unread.hasRemaining() ? unread : ByteBuffer.wrap(incoming.take());
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
        int count = Math.min(unread.remaining(), into.remaining());
        into.put(unread.array(), unread.position(), count);
        unread.position(unread.position() + count);
        return unread.capacity() == 0 ? -1 : count;
    }

    @Override
    public int write(ByteBuffer from) {
        byte[] bytes = new byte[from.remaining()];
        from.get(bytes);
        outgoing.add(bytes);
        return bytes.length;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        outgoing.add(END);
    }
}
