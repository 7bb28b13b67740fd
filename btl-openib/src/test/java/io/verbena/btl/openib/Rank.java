package io.verbena.btl.openib;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.BusinessCard;
import io.verbena.spi.job.ProcessContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One rank of a {@link FakeJob}. */
final class Rank implements WireUp, FragmentHandler {
    /** Stands for the end of the job. */
    static final class Abort extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Abort(String message) {
            super(message);
        }
    }

    final ProcessContext context;
    final List<Btl> modules;
    final List<String> warnings = new ArrayList<>();
    /** The payload of each fragment that has arrived, by its first header word. */
    final Map<Long, byte[]> received = new HashMap<>();

    /** Whether fragments must be as they were sent. */
    boolean checksFragments = true;

    private final Map<String, byte[]> store;
    private final List<FakeHost> hosts;
    private final int rank;

    Rank(Map<String, byte[]> store, List<FakeHost> hosts, int rank, Settings settings, Path proc) {
        this.store = store;
        this.hosts = hosts;
        this.rank = rank;
        context = ProcessContext.join(settings, this);
        context.self().learn(new BusinessCard(hosts.get(rank).name()));
        modules = Openib.open(context, this, hosts.get(rank), proc);
        context.exchangeCards();
    }

    /** The port of each module. */
    List<String> ports() {
        return modules.stream().map(module -> module.port().orElseThrow()).toList();
    }

    List<Endpoint> to(int peer) {
        return modules.stream()
                .map(module -> module.endpoint(context.peers().get(peer)))
                .filter(Objects::nonNull)
                .toList();
    }

    long counter(String name) {
        return context.perfVariables().all().stream()
                .filter(each -> each.name().equals("btl_openib_" + name))
                .findFirst()
                .orElseThrow()
                .reader()
                .applyAsLong(0);
    }

    @Override
    public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        byte[] earlier =
                received.put(header0, data.segment().asSlice(offset, length).toArray(JAVA_BYTE));
        if (checksFragments) {
            assertThat(header1).as("the sender").isEqualTo(from.peer().rank());
            assertThat(earlier).as("an earlier copy").isNull();
        }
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
        return hosts.size();
    }

    @Override
    public int appNumber() {
        return 0;
    }

    @Override
    public int universeSize() {
        return size();
    }

    @Override
    public int hostOf(int anyRank) {
        return hosts.indexOf(hosts.get(anyRank));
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
        warnings.add(message);
    }

    @Override
    public void abort(int status, String message) {
        throw new Abort(message);
    }

    @Override
    public void finish() {}
}
