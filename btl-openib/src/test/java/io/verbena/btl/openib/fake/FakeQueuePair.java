package io.verbena.btl.openib.fake;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A queue pair. Work is carried out in one step and acknowledged in a later one, so a cut can fall between the two. */
final class FakeQueuePair implements QueuePair, DatagramQueue {
    private static final int ENDLESS = 7;

    final FakeDevice device;
    /** On iWARP, the side that accepted must hear from the other before it sends. */
    boolean mustListenFirst;

    private final FakeFabric fabric;
    private final InitAttributes init;
    private final PortInfo port;
    private final int number;
    private final FakeReceives receives;
    private final ArrayDeque<Work> unsent = new ArrayDeque<>();
    private final ArrayDeque<Work> unacknowledged = new ArrayDeque<>();
    private final List<AddressVector> resolved = new ArrayList<>();
    private AddressVector route;
    private Reliability reliability;
    private int remote;
    private long posted;
    private long reclaimed;
    private boolean halted;

    /** {@code attempt} is false if the receiver was not ready. */
    private record Work(long id, long position, boolean signalled, Predicate<FakeQueuePair> attempt) {}

    FakeQueuePair(FakeDevice device, InitAttributes init) {
        this.device = device;
        this.init = init;
        fabric = device.host.fabric;
        port = device.info().ports().get(init.port() - 1);
        number = fabric.nextNumber();
        receives = init.shared() == null ? new FakeReceives(device, init.receiveDepth()) : (FakeReceives) init.shared();
        fabric.queuePairs.put(number, this);
    }

    void step() {
        if (unsent.isEmpty() && unacknowledged.isEmpty()) {
            return;
        }
        FakeQueuePair peer = fabric.queuePairs.get(remote);
        if (!reaches(peer, route)) {
            fail(CompletionStatus.IBV_WC_RETRY_EXC_ERR);
        } else if (!unacknowledged.isEmpty() && (unsent.isEmpty() || fabric.random.nextBoolean())) {
            Work done = unacknowledged.remove();
            if (done.signalled) {
                complete(done, CompletionQueue.SUCCESS);
            }
        } else if (peer.remote == number && unsent.element().attempt.test(peer)) {
            assertThat(peer.reliability.mtu()).as("the two ends' MTU").isEqualTo(reliability.mtu());
            peer.mustListenFirst = false;
            unacknowledged.add(unsent.remove());
        }
    }

    boolean isIwarp() {
        return port.gids().getFirst().protocol() == PortInfo.Protocol.IWARP;
    }

    private boolean isCut() {
        return device.host.ports.get(port.name()).cut;
    }

    private boolean reaches(FakeQueuePair peer, AddressVector way) {
        if (peer == null || peer.halted || isCut() || peer.isCut()) {
            return false;
        }
        if (way == null) {
            return true;
        }
        if (way.source().protocol() != PortInfo.Protocol.INFINIBAND) {
            return peer.port.gids().stream()
                    .anyMatch(gid -> gid.id() == way.destination().id()
                            && gid.protocol() == way.source().protocol());
        }
        PortInfo.Lids lids = peer.port.lids();
        return way.source().prefix() == peer.port.gids().getFirst().prefix()
                && way.sourceLidOffset() >> port.lids().lmc() == 0
                && (way.destinationLid() - lids.base()) >> lids.lmc() == 0;
    }

    private void fail(CompletionStatus first) {
        halted = true;
        unacknowledged.addAll(unsent);
        unsent.clear();
        for (CompletionStatus status = first;
                !unacknowledged.isEmpty();
                status = CompletionStatus.IBV_WC_WR_FLUSH_ERR) {
            complete(unacknowledged.remove(), status.code());
        }
    }

    private void complete(Work work, int status) {
        report(new FakeCompletions.Entry(work.id, status, number, 0, () -> reclaimed = work.position));
    }

    private void report(FakeCompletions.Entry entry) {
        ((FakeCompletions) init.completions()).add(entry);
    }

    private void post(long id, int length, int flags, Predicate<FakeQueuePair> attempt) {
        if (reliability == null
                || mustListenFirst
                || length > port.maxMessage()
                || ++posted - reclaimed > init.sendDepth()) {
            throw new AssertionError(
                    "a request of " + length + " bytes came too early, is too long, or found the queue full");
        }
        unsent.add(new Work(id, posted, (flags & SIGNALED) != 0, attempt));
        if (halted) {
            fail(CompletionStatus.IBV_WC_WR_FLUSH_ERR);
        }
    }

    /** Inline bytes are copied at once, and others are read when the work is carried out. */
    private Supplier<MemorySegment> source(long address, int length, int key, int flags) {
        if ((flags & INLINE) == 0) {
            return () -> device.range(key, address, length, Device.Access.values());
        }
        assertThat(length).as("inline bytes").isLessThanOrEqualTo(init.maxInline());
        MemorySegment copy =
                MemorySegment.ofArray(RawMemory.ALL.asSlice(address, length).toArray(JAVA_BYTE));
        return () -> copy;
    }

    private MemorySegment target(long address, int length, int key) {
        return device.range(key, address, length, Device.Access.LOCAL_WRITE, Device.Access.ALL);
    }

    private boolean receive(MemorySegment sent, int offset) {
        FakeReceives.Posted buffer = receives.take();
        if (buffer != null) {
            MemorySegment message = fabric.carry(sent, 0, buffer.bytes().byteSize() - offset);
            buffer.bytes().asSlice(offset).copyFrom(message);
            report(new FakeCompletions.Entry(
                    buffer.id(), CompletionQueue.SUCCESS, number, offset + (int) message.byteSize(), () -> {}));
        }
        return buffer != null;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public void connect(AddressVector way, int remoteNumber, int firstPacket, Reliability resolver) {
        assertThat(resolver.mtu()).as("MTU").isLessThanOrEqualTo(port.mtu());
        route = way;
        remote = remoteNumber;
        reliability = resolver;
        fabric.joints.add(new FakeFabric.Joint(device.host.name, device.info().name(), init, way, resolver));
    }

    @Override
    public void send(long id, long address, int length, int localKey, int flags) {
        Supplier<MemorySegment> source = source(address, length, localKey, flags);
        post(id, length, flags, peer -> {
            boolean taken = peer.receive(source.get(), 0);
            if (!taken && (reliability.rnrRetries() != ENDLESS || isIwarp())) {
                throw new AssertionError("a message was sent without a credit");
            }
            return taken;
        });
    }

    @Override
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        Supplier<MemorySegment> source = source(address, length, localKey, flags);
        post(id, length, flags, peer -> {
            peer.device
                    .range(-remoteKey, remoteAddress, length, Device.Access.ALL)
                    .copyFrom(fabric.carry(source.get(), length, length));
            return true;
        });
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        post(id, length, SIGNALED, peer -> {
            target(address, length, localKey)
                    .copyFrom(peer.device.range(
                            -remoteKey, remoteAddress, length, Device.Access.ALL, Device.Access.REMOTE_READ));
            return true;
        });
    }

    @Override
    public void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend) {
        update(id, address, localKey, remoteAddress, remoteKey, found -> found + addend);
    }

    @Override
    public void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value) {
        update(id, address, localKey, remoteAddress, remoteKey, found -> found == expected ? value : found);
    }

    private void update(
            long id, long address, int localKey, long remoteAddress, int remoteKey, LongUnaryOperator change) {
        post(id, Long.BYTES, SIGNALED, peer -> {
            MemorySegment word = peer.device.range(-remoteKey, remoteAddress, Long.BYTES, Device.Access.ALL);
            target(address, Long.BYTES, localKey).copyFrom(word);
            word.set(JAVA_LONG, 0, change.applyAsLong(word.get(JAVA_LONG, 0)));
            return true;
        });
    }

    @Override
    public void halt() {
        fail(CompletionStatus.IBV_WC_WR_FLUSH_ERR);
    }

    @Override
    public void addReceive(long id, long address, int length, int localKey) {
        receives.addReceive(id, address, length, localKey);
    }

    @Override
    public void commitReceives() {
        receives.commitReceives();
    }

    @Override
    public long resolve(AddressVector way) {
        assertThat(isIwarp()).as("iWARP has no datagrams").isFalse();
        resolved.add(way);
        return resolved.size() - 1L;
    }

    @Override
    public void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber) {
        FakeQueuePair peer = fabric.queuePairs.get(remoteNumber);
        if (reaches(peer, resolved.get((int) resolvedRoute)) && fabric.random.nextDouble() >= fabric.datagramLoss) {
            peer.receive(source(address, length, localKey, 0).get(), HEADER);
        }
        complete(new Work(id, 0, true, null), CompletionQueue.SUCCESS);
    }
}
