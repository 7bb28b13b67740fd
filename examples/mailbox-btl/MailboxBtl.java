package org.example.mailbox;

import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Poller;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** Leaves each fragment in a file named by job, sender, receiver and count; the receiver deletes it. */
final class MailboxBtl implements Btl, Poller {
    private static final int HEADER = 2 * Long.BYTES;

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final Path folder;
    private final int fragmentSize;
    private final List<Mailbox> mailboxes = new ArrayList<>();

    MailboxBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        folder = Path.of(context.settings().get(MailboxComponent.FOLDER));
        fragmentSize = context.settings().get(MailboxComponent.FRAGMENT_SIZE).intValue();
        for (int rank = 0; rank < context.wireUp().size(); rank++) {
            mailboxes.add(new Mailbox(context.peers().get(rank)));
        }
        context.progress().add(this);
    }

    @Override
    public int eagerLimit() {
        return fragmentSize;
    }

    @Override
    public int maxSendSize() {
        return fragmentSize;
    }

    @Override
    public long bandwidth() {
        return 100;
    }

    @Override
    public Endpoint endpoint(Peer peer) {
        return peer.id() < mailboxes.size() ? mailboxes.get(peer.id()) : null;
    }

    @Override
    public int poll() {
        return mailboxes.stream().mapToInt(Mailbox::collect).sum();
    }

    @Override
    public void close() {
        context.progress().remove(this);
    }

    private Path file(Peer from, Peer to, long count) {
        return folder.resolve(from.job().id() + "." + from.rank() + "." + to.rank() + "." + count);
    }

    private Error fail(IOException cause) {
        return context.fail(new VerbenaException("btl mailbox failed: " + cause, "Check " + folder + ".", cause));
    }

    private final class Mailbox implements Endpoint {
        private final Peer peer;
        private long sent;
        private long received;

        Mailbox(Peer peer) {
            this.peer = peer;
        }

        @Override
        public Btl btl() {
            return MailboxBtl.this;
        }

        @Override
        public Peer peer() {
            return peer;
        }

        @Override
        public boolean send(long header0, long header1, Payload payload, long position, int length) {
            byte[] bytes = ByteBuffer.allocate(HEADER + length).putLong(header0).putLong(header1).array();
            payload.pack(position, MemorySegment.ofArray(bytes), HEADER, length);
            try {
                // The rename keeps the receiver from seeing half a file.
                Path draft = Files.write(Files.createTempFile(folder, "draft", ""), bytes);
                Files.move(draft, file(context.self(), peer, sent++), StandardCopyOption.ATOMIC_MOVE);
                return true;
            } catch (IOException e) {
                throw fail(e);
            }
        }

        int collect() {
            Path next = file(peer, context.self(), received);
            if (!Files.exists(next)) {
                return 0;
            }
            try {
                byte[] bytes = Files.readAllBytes(next);
                Files.delete(next);
                received++;
                ByteBuffer header = ByteBuffer.wrap(bytes);
                MemorySegment data = MemorySegment.ofArray(bytes);
                handler.onFragment(this, header.getLong(), header.getLong(), data, HEADER, bytes.length - HEADER);
                return 1;
            } catch (IOException e) {
                throw fail(e);
            }
        }
    }
}
