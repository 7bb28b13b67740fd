package io.verbena.pml.ob1;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.job.Peer;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.RemoteWindow;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A window's memory, registered with the device of each BTL module that a peer reaches it through. */
final class Ob1Exposure implements Exposure {
    private final Bml bml;
    private final Memory memory;
    private final long offset;
    private final long length;
    private final IdentityHashMap<Rdma, Optional<Registration>> registrations = new IdentityHashMap<>();

    Ob1Exposure(Bml bml, Memory memory, long offset, long length) {
        this.bml = bml;
        this.memory = memory;
        this.offset = offset;
        this.length = length;
    }

    @Override
    public boolean hasWords() {
        return false;
    }

    @Override
    public byte[] keyFor(Peer peer) {
        Remote path = pathTo(peer, 0, 0);
        Optional<Registration> registration = path == null || length == 0
                ? Optional.empty()
                : registrations.computeIfAbsent(
                        path.rdma, _ -> Optional.ofNullable(path.register(memory, offset, length, true)));
        return registration
                .map(range -> ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(range.key())
                        .putLong(range.address())
                        .array())
                .orElse(new byte[0]);
    }

    @Override
    public @Nullable RemoteWindow reach(Peer peer, byte[] key) {
        ByteBuffer fields = ByteBuffer.wrap(key);
        return pathTo(peer, fields.getLong(), fields.getLong());
    }

    private @Nullable Remote pathTo(Peer peer, long key, long address) {
        for (Endpoint endpoint : bml.to(peer).endpoints) {
            Rdma rdma = endpoint.btl().rdma();
            if (rdma != null && endpoint.isUsable()) {
                return rdma.has(Rdma.Capability.OFFLOADED) ? new Remote(endpoint, rdma, key, address) : null;
            }
        }
        return null;
    }

    /** A module connects when it is first used. */
    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public void close() {
        for (Optional<Registration> registration : registrations.values()) {
            registration.ifPresent(Registration::release);
        }
    }

    private record Remote(Endpoint endpoint, Rdma rdma, long key, long address) implements RemoteWindow {
        /** The atomics of two HCAs, or of an HCA and the owner's processor, do not exclude each other. */
        @Override
        public boolean has(Rdma.Capability capability) {
            return capability != Rdma.Capability.ATOMICS && rdma.has(capability);
        }

        @Override
        public boolean isUsable() {
            return endpoint.isUsable();
        }

        @Override
        public @Nullable Registration register(Memory memory, long offset, long length, boolean writable) {
            return rdma.accepts(memory) ? rdma.register(memory, offset, length, writable) : null;
        }

        @Override
        public boolean put(Registration local, long offset, long length, Rdma.Completion done) {
            return rdma.put(endpoint, local, 0, key, address + offset, length, done);
        }

        @Override
        public boolean get(Registration local, long offset, long length, Rdma.Completion done) {
            return rdma.get(endpoint, local, 0, key, address + offset, length, done);
        }
    }
}
