package io.verbena.btl.openib;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.job.BusinessCard;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One rank of a {@link FakeJob}. */
final class Rank extends InProcessRank implements FragmentHandler {

    final List<Btl> modules;

    /** The payload of each fragment that has arrived, by its first header word. */
    final Map<Long, byte[]> received = new HashMap<>();

    /** Whether fragments must be as they were sent. */
    boolean checksFragments = true;

    Rank(Map<String, byte[]> store, List<FakeHost> hosts, int rank, Map<String, String> settings, Path proc) {
        super(store, rank, hosts.stream().map(hosts::indexOf).toList(), settings);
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
        return perfVariable("btl_openib_" + name);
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
}
