package io.verbena.pml.ucx;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.job.Peer;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.RemoteWindow;
import io.verbena.spi.rcache.RegistrationCache;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One window's memory and words as UCX knows them, and the keys to the peers' that it has unpacked. */
final class UcxExposure implements Exposure {
    private static final byte[] NONE = {};

    private final UcxWindows windows;
    private final RegistrationCache.@Nullable Use registration;
    private final long words;
    private final byte[] key;
    private final List<Remote> reached = new ArrayList<>();
    private int connecting;

    UcxExposure(UcxWindows windows, Memory memory, long offset, long length) {
        this.windows = windows;
        registration = windows.cache.register(memory, offset, length, true);
        words = windows.words.take();
        key = new UcxWindowKey(
                        windows.address,
                        registration == null ? 0 : registration.address(),
                        registration == null ? NONE : windows.registrar.packKey(registration.localKey()),
                        words,
                        words == 0 ? NONE : windows.words.key)
                .encode();
    }

    @Override
    public boolean hasWords() {
        return words != 0;
    }

    @Override
    public byte[] keyFor(Peer peer) {
        return key;
    }

    @Override
    public @Nullable RemoteWindow reach(Peer peer, byte[] encoded) {
        UcxWindowKey theirs = UcxWindowKey.decode(encoded);
        UcxChannel channel = windows.channelTo(peer, theirs.worker());
        if (channel == null) {
            return null;
        }
        connecting++;
        channel.flush((_, _) -> connecting--);
        Remote remote = new Remote(
                channel,
                theirs.address(),
                channel.movesData ? channel.unpack(theirs.memoryKey()) : 0,
                theirs.words(),
                channel.wordsKey(theirs.wordsKey()));
        reached.add(remote);
        return remote;
    }

    @Override
    public boolean isConnected() {
        return connecting == 0;
    }

    /** Must come before the endpoints close. */
    void forgetKeys() {
        reached.forEach(remote -> UcxChannel.forget(remote.memoryKey));
        reached.clear();
    }

    @Override
    public void close() {
        forgetKeys();
        if (registration != null) {
            registration.release();
        }
        if (words != 0) {
            windows.words.giveBack(words);
        }
        windows.exposures.remove(this);
    }

    /** The keys are {@code ucp_rkey_h}s, or 0 where UCX would need the peer's help. */
    private final class Remote implements RemoteWindow {
        private final UcxChannel channel;
        private final long address;
        private final long memoryKey;
        private final long words;
        private final long wordsKey;

        Remote(UcxChannel channel, long address, long memoryKey, long words, long wordsKey) {
            this.channel = channel;
            this.address = address;
            this.memoryKey = memoryKey;
            this.words = words;
            this.wordsKey = wordsKey;
        }

        @Override
        public boolean has(Rdma.Capability capability) {
            return isUsable() && (capability == Rdma.Capability.ATOMICS ? wordsKey : memoryKey) != 0;
        }

        @Override
        public boolean copiesByKernel() {
            return channel.copiesByKernel;
        }

        @Override
        public boolean isUsable() {
            return !channel.hasFailed();
        }

        @Override
        public @Nullable Registration register(Memory memory, long offset, long length, boolean writable) {
            return windows.cache.register(memory, offset, length, writable);
        }

        @Override
        public boolean put(Registration local, long offset, long length, Rdma.Completion done) {
            channel.move(true, (RegistrationCache.Use) local, length, address + offset, memoryKey, done);
            return true;
        }

        @Override
        public boolean get(Registration local, long offset, long length, Rdma.Completion done) {
            channel.move(false, (RegistrationCache.Use) local, length, address + offset, memoryKey, done);
            return true;
        }

        @Override
        public void fetchAndAdd(int word, long addend, Rdma.Completion done) {
            channel.update(UcpOneSided.ADD, addend, 0, addressOf(word), wordsKey, done);
        }

        @Override
        public void compareAndSwap(int word, long expected, long value, Rdma.Completion done) {
            channel.update(UcpOneSided.COMPARE_AND_SWAP, expected, value, addressOf(word), wordsKey, done);
        }

        private long addressOf(int word) {
            return words + (long) word * UcxLockWords.STRIDE;
        }
    }
}
