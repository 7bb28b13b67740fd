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
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A queue pair. Work is carried out in one step and acknowledged in a later one, so a cut can fall between the two. */
final class FakeQueuePair implements XrcDomain.Initiator, DatagramQueue {
    enum Type {
        RC,
        UD,
        XRC_SEND,
        XRC_RECV
    }

    private static final int ENDLESS = 7;
    private static final int LINE = 16;

    final FakeDevice device;
    final Type type;

    /** For an XRC target, the shared queues that it reaches, and how many ranks have it open. */
    Map<Integer, FakeReceives> domain;

    int handles;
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

    private int aimedQueue;
    private long silentSince;

    /** {@code attempt} takes the receiving queue, and is false if that was not ready or the work is only partly done. */
    private record Work(long id, long position, boolean signalled, int queue, Predicate<FakeReceives> attempt) {}

    FakeQueuePair(FakeDevice device, Type type, InitAttributes init) {
        this.device = device;
        this.type = type;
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
        if (isCut() && device.host.failsAtOnce) {
            fail(CompletionStatus.IBV_WC_LOC_QP_OP_ERR);
        } else if (!reaches(peer(), route)) {
            silentSince = silentSince == 0 ? System.nanoTime() : silentSince;
            if (System.nanoTime() - silentSince >= fabric.retryNanos) {
                fail(CompletionStatus.IBV_WC_RETRY_EXC_ERR);
            }
        } else if (!unacknowledged.isEmpty() && (unsent.isEmpty() || fabric.random.nextBoolean())) {
            silentSince = 0;
            Work done = unacknowledged.remove();
            if (done.signalled) {
                complete(done, CompletionQueue.SUCCESS);
            }
        } else {
            sendNext();
        }
    }

    void sendNext() {
        FakeQueuePair peer = peer();
        if (unsent.isEmpty() || !reaches(peer, route) || peer.remote != number) {
            return;
        }
        assertThat(peer.type).as("the peer's type").isEqualTo(type == Type.RC ? Type.RC : Type.XRC_RECV);
        FakeReceives queue = type == Type.RC ? peer.receives : peer.domain.get(unsent.element().queue);
        if (queue == null) {
            peer.halt();
            unacknowledged.forEach(work -> complete(work, CompletionQueue.SUCCESS));
            unacknowledged.clear();
            fail(CompletionStatus.IBV_WC_REM_INV_REQ_ERR);
        } else if (unsent.element().attempt.test(queue)) {
            assertThat(peer.reliability.mtu()).as("the two ends' MTU").isEqualTo(reliability.mtu());
            peer.mustListenFirst = false;
            unacknowledged.add(unsent.remove());
        }
    }

    private FakeQueuePair peer() {
        return fabric.queuePairs.get(remote);
    }

    boolean isHalted() {
        return halted;
    }

    boolean isIwarp() {
        return port.gids().getFirst().protocol() == PortInfo.Protocol.IWARP;
    }

    boolean isCut() {
        return device.host.ports.get(port.name()).cut;
    }

    private boolean reaches(FakeQueuePair peer, AddressVector way) {
        if (peer == null || peer.halted || isCut() || peer.isCut()) {
            return false;
        }
        if (way == null) {
            return true;
        }
        if (((pkey() ^ peer.pkey()) & 0x7fff) != 0 || ((pkey() | peer.pkey()) & 0x8000) == 0) {
            return false;
        }
        if (way.source().protocol() != PortInfo.Protocol.INFINIBAND) {
            return peer.port.gids().stream()
                    .anyMatch(gid -> gid.id() == way.destination().id()
                            && gid.protocol() == way.source().protocol());
        }
        PortInfo.Lids lids = peer.port.lids();
        PortInfo.Gid gid = peer.port.gids().getFirst();
        boolean byGid = way.global() != null
                && way.destination().prefix() == gid.prefix()
                && way.destination().id() == gid.id();
        if (way.source().prefix() != gid.prefix()) {
            return fabric.routed
                    && byGid
                    && way.global().hopLimit() > 1
                    && way.destinationLid() == FakeFabric.ROUTER_LID
                    && (reliability == null || reliability.mtu() <= FakeFabric.ROUTED_MTU);
        }
        return (byGid || !peer.port.needsGlobalRoute())
                && way.sourceLidOffset() >> port.lids().lmc() == 0
                && (way.destinationLid() - lids.base()) >> lids.lmc() == 0;
    }

    private int pkey() {
        return port.pkeys().get(init.pkeyIndex());
    }

    /** The kernel's check of an address vector. */
    private void check(AddressVector way) {
        if (way != null
                && way.global() == null
                && (port.needsGlobalRoute() || way.source().protocol() != PortInfo.Protocol.INFINIBAND)) {
            throw new VerbsException("the address vector was refused: Invalid argument", "");
        }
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

    private void post(long id, int length, int flags, Predicate<FakeReceives> attempt) {
        assertThat(fabric.queuePairs.get(number)).isSameAs(this);
        if (reliability == null
                || mustListenFirst
                || length > port.maxMessage()
                || ++posted - reclaimed > init.sendDepth()) {
            throw new AssertionError(
                    "a request of " + length + " bytes came too early, is too long, or found the queue full");
        }
        unsent.add(new Work(id, posted, (flags & SIGNALED) != 0, aimedQueue, attempt));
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

    private boolean receive(FakeReceives queue, MemorySegment sent, int offset) {
        FakeReceives.Posted buffer = queue.take();
        if (buffer != null) {
            MemorySegment message = fabric.carry(sent, 0, buffer.bytes().byteSize() - offset);
            buffer.bytes().asSlice(offset).copyFrom(message);
            (type == Type.XRC_RECV ? queue.completions : (FakeCompletions) init.completions())
                    .add(new FakeCompletions.Entry(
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
        assertThat(reliability).as("an earlier connection").isNull();
        assertThat(halted).as("halted").isFalse();
        check(way);
        route = way;
        remote = remoteNumber;
        reliability = resolver;
        fabric.joints.add(new FakeFabric.Joint(device.host.name, device.info().name(), init, way, resolver));
    }

    @Override
    public void send(long id, long address, int length, int localKey, int flags) {
        Supplier<MemorySegment> source = source(address, length, localKey, flags);
        post(id, length, flags, queue -> {
            boolean taken = peer().receive(queue, source.get(), 0);
            if (!taken && (reliability.rnrRetries() != ENDLESS || isIwarp())) {
                throw new AssertionError("a message was sent without a credit");
            }
            return taken;
        });
    }

    @Override
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        Supplier<MemorySegment> source = source(address, length, localKey, flags);
        List<Integer> linesLeft = new ArrayList<>();
        post(id, length, flags, queue -> {
            MemorySegment into = queue.device.range(-remoteKey, remoteAddress, length, Device.Access.ALL);
            // A credit buffer's entry is one line.
            if (queue.device.host.ordersWrites || length <= LINE) {
                into.copyFrom(fabric.carry(source.get(), length, length));
                return true;
            }
            if (linesLeft.isEmpty()) {
                IntStream.iterate(0, at -> at < length, at -> at + LINE).forEach(linesLeft::add);
                Collections.shuffle(linesLeft, fabric.random);
            }
            for (int lines = 1 + fabric.random.nextInt(linesLeft.size()); lines > 0; lines--) {
                int at = linesLeft.removeLast();
                MemorySegment.copy(source.get(), at, into, at, Math.min(LINE, length - at));
            }
            return linesLeft.isEmpty();
        });
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        post(id, length, SIGNALED, queue -> {
            target(address, length, localKey)
                    .copyFrom(queue.device.range(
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
        post(id, Long.BYTES, SIGNALED, queue -> {
            MemorySegment word = queue.device.range(-remoteKey, remoteAddress, Long.BYTES, Device.Access.ALL);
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
    public void aimAtQueue(int queue) {
        aimedQueue = queue;
    }

    @Override
    public boolean storesWritesInOrder() {
        return reliability != null && device.host.ordersWrites;
    }

    @Override
    public void reset() {
        halted = false;
        receives.clear();
    }

    @Override
    public void close() {
        assertThat(fabric.queuePairs.remove(number))
                .as("a queue pair that is destroyed")
                .isNotNull();
        assertThat(fabric.links).as("rdmacm's connections").doesNotContainKey(this);
        if (init.completions() instanceof FakeCompletions completions) {
            completions.purge(number);
        }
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
        check(way);
        resolved.add(way);
        return resolved.size() - 1L;
    }

    @Override
    public void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber) {
        FakeQueuePair peer = fabric.queuePairs.get(remoteNumber);
        halted |= isCut() && device.host.failsAtOnce;
        if (!halted
                && reaches(peer, resolved.get((int) resolvedRoute))
                && fabric.random.nextDouble() >= fabric.datagramLoss) {
            peer.receive(peer.receives, source(address, length, localKey, 0).get(), HEADER);
        }
        complete(
                new Work(id, 0, true, 0, null),
                halted ? CompletionStatus.IBV_WC_LOC_QP_OP_ERR.code() : CompletionQueue.SUCCESS);
    }
}
