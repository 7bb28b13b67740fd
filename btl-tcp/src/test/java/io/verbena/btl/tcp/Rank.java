package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One rank of a job whose ranks all live in the test's thread and talk over real loopback sockets. */
final class Rank implements WireUp, FragmentHandler {
    @SuppressWarnings("ArrayRecordComponent") // Fragments are never compared.
    record Fragment(int from, long header0, long header1, byte[] data) {}

    /** Stands for the end of the job. */
    static final class Abort extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Abort(String message) {
            super(message);
        }
    }

    final List<Fragment> received = new ArrayList<>();
    final ProcessContext context;
    final Btl btl;
    private final Map<String, byte[]> store;
    private final int rank;
    private final int size;

    Rank(Map<String, byte[]> store, int rank, int size, Map<String, String> settings) {
        this.store = store;
        this.rank = rank;
        this.size = size;
        Map<String, String> all = new HashMap<>(settings);
        all.put("mpi_peer_loss_grace_ms", "0");
        context = ProcessContext.join(Settings.of(all), this);
        btl = new TcpComponent().open(context, this).getFirst();
        context.exchangeCards();
    }

    Endpoint to(int peerId) {
        return Objects.requireNonNull(btl.endpoint(context.peers().get(peerId)));
    }

    /** Learns of another job's rank, as spawn and connect do. */
    Peer meet(Rank other, byte[] secret) {
        Job theirs = other.context.self().job();
        Peer peer = context.peers()
                .get(context.peers().addJob(theirs.id(), secret, theirs.size()).peerId(other.rank));
        peer.learn(other.context.self().card());
        peer.job().countUser(1);
        return peer;
    }

    InetSocketAddress address() {
        return TcpAddress.of(context.self()).getFirst().socket();
    }

    long counter(String name) {
        return context.perfVariables().all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow()
                .reader()
                .applyAsLong(0);
    }

    @Override
    public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        received.add(new Fragment(
                from.peer().rank(),
                header0,
                header1,
                data.segment().asSlice(offset, length).toArray(JAVA_BYTE)));
    }

    @Override
    public String jobName() {
        return "test";
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int appNumber() {
        return 0;
    }

    @Override
    public int universeSize() {
        return size;
    }

    @Override
    public int hostOf(int anyRank) {
        return 0;
    }

    @Override
    public void put(String key, byte[] value) {
        store.put(rank + key, value);
    }

    @Override
    public void fence() {}

    @Override
    public byte[] get(int owner, String key) {
        return store.get(owner + key);
    }

    @Override
    public void warn(String message) {
        throw new AssertionError(message);
    }

    @Override
    public void abort(int status, String message) {
        throw new Abort(message);
    }

    @Override
    public void finish() {}
}
