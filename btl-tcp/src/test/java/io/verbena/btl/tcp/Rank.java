package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.InProcessRank;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One rank of a job whose ranks all live in the test's thread and talk over real loopback sockets. */
final class Rank extends InProcessRank implements FragmentHandler {
    @SuppressWarnings("ArrayRecordComponent") // Fragments are never compared.
    record Fragment(int from, long header0, long header1, byte[] data) {}

    final List<Fragment> received = new ArrayList<>();

    final Btl btl;

    Rank(Map<String, byte[]> store, int rank, int size, Map<String, String> settings) {
        super(store, rank, Collections.nCopies(size, 0), settings);
        btl = new TcpComponent().open(context, this).getFirst();
        context.exchangeCards();
    }

    Endpoint to(int peerId) {
        return Objects.requireNonNull(btl.endpoint(peer(peerId)));
    }

    InetSocketAddress address() {
        return TcpAddress.of(context.self()).getFirst().socket();
    }

    @Override
    public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        received.add(new Fragment(
                from.peer().rank(),
                header0,
                header1,
                data.segment().asSlice(offset, length).toArray(JAVA_BYTE)));
    }
}
