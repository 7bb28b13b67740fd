package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.platform.linux.Libc;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.contract.PmlContract;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each rank has a worker of its own on the system's UCX. */
class UcxPmlTest extends PmlContract {
    private static final int LONG = 100_000;
    private static final int HUGE = 16 << 20;

    @Override
    protected Pml open(ProcessContext context) {
        String version = new UcxComponent().facts(context.settings()).get("UCX version");
        assumeTrue(!version.startsWith("none") || Boolean.getBoolean("verbena.testbed.required"), version);
        Libc.setenv("UCX_NET_DEVICES", "lo", true);
        return new UcxComponent().open(context);
    }

    @Test
    void aRunawaySenderIsHeldBackAndThenFreed() {
        start(Map.of("pml_ucx_unexpected_peer_size", "4m"));
        MemorySegment word = MemorySegment.ofArray(new byte[8]);
        int sent = 0;
        Operation last;
        do {
            last = send(1, word);
        } while (++sent < 100_000 && endsByItself(last));
        assertThat(sent).isBetween(10_000, 25_000);
        for (int i = 0; i < sent; i++) {
            await(receive(1, word));
        }
        await(last);
        driveUntil(() -> sender.pml.sendNow(sender.peer(1), CONTEXT, 0, 1, payload(word)));
    }

    @Test
    void aBufferThatIsSentAThousandTimesIsRegisteredOnce() {
        start(Map.of("mpi_leave_pinned", "1"));
        MemorySegment out = Arena.ofAuto().allocate(LONG);
        MemorySegment in = Arena.ofAuto().allocate(LONG);
        for (int round = 1; round <= 1000; round++) {
            out.set(JAVA_INT, LONG - Integer.BYTES, round);
            pass(out, in);
            assertThat(in.get(JAVA_INT, LONG - Integer.BYTES)).isEqualTo(round);
        }
        for (Rank rank : List.of(sender, receiver)) {
            assertThat(counter(rank, "misses")).isEqualTo(1);
            assertThat(counter(rank, "hits")).isEqualTo(999);
            assertThat(counter(rank, "bytes")).isEqualTo(LONG);
        }
    }

    @Test
    void aFreedBufferIsUnpinnedAndItsAddressIsRegisteredAnew() {
        start(Map.of("mpi_leave_pinned", "1"));
        MemorySegment pages = Arena.ofAuto().allocate(LONG);
        for (int round = 1; round <= 3; round++) {
            try (Arena arena = Arena.ofConfined()) {
                pass(pages.reinterpret(arena, null), MemorySegment.ofArray(new byte[LONG]));
            }
            assertThat(counter(sender, "misses")).isEqualTo(round);
        }
        sender.context.progress().sweep();
        assertThat(counter(sender, "bytes")).isZero();
    }

    private void pass(MemorySegment out, MemorySegment in) {
        Operation receive = receive(1, in);
        await(send(1, out));
        await(receive);
    }

    private static long counter(Rank rank, String name) {
        return rank.perfVariable("pml_ucx_rcache_" + name);
    }

    @Test
    void aWildcardReceiveFailsIfItsMessageStopsHalfwayWhenAPeerIsLost() {
        start(Map.of("pml_ucx_wildcard_patience_ms", "50"));
        pass(MemorySegment.ofArray(new byte[1]), MemorySegment.ofArray(new byte[1]));
        Operation receive = receive(1, MemorySegment.ofArray(new byte[HUGE]));
        Operation send = send(1, MemorySegment.ofArray(new byte[HUGE]));
        for (int turn = 0; turn < 3; turn++) {
            receiver.context.progress().sweep();
            sender.context.progress().sweep();
        }
        receiver.pml.failReceives(CONTEXT, SOURCE, Outcome.PROC_FAILED);
        assertThat(receive.isDone()).isFalse();
        InProcessRank.driveUntil(receive::isDone, receiver.context.progress()::sweep);
        assertThat(receive.outcome()).isEqualTo(Outcome.PROC_FAILED);

        // The sender was alive after all.
        assertThatThrownBy(() -> driveUntil(() -> false))
                .hasMessageContainingAll("has lost a message", "pml_ucx_wildcard_patience_ms");
        await(send);
    }

    @Test
    void sparedWildcardsKeepTheirOrderButOneWhoseMessageHasStoppedFails() {
        start(Map.of("pml_ucx_wildcard_patience_ms", "50"));
        pass(MemorySegment.ofArray(new byte[1]), MemorySegment.ofArray(new byte[1]));
        List<byte[]> places = Stream.generate(() -> new byte[1]).limit(40).toList();
        List<Operation> spared = places.stream()
                .map(place -> receive(2, MemorySegment.ofArray(place)))
                .toList();
        receiver.pml.failReceivesNaming(CONTEXT, SOURCE + 1, Outcome.PROC_FAILED);
        for (int i = 0; i < places.size(); i++) {
            await(send(2, MemorySegment.ofArray(new byte[] {(byte) (i + 1)})));
            await(spared.get(i));
            assertThat(places.get(i)).containsExactly(i + 1);
        }

        Operation stopped = receive(1, MemorySegment.ofArray(new byte[HUGE]));
        Operation send = send(1, MemorySegment.ofArray(new byte[HUGE]));
        for (int turn = 0; turn < 3; turn++) {
            receiver.context.progress().sweep();
            sender.context.progress().sweep();
        }
        receiver.pml.failReceivesNaming(CONTEXT, SOURCE, Outcome.PROC_FAILED);
        InProcessRank.driveUntil(stopped::isDone, receiver.context.progress()::sweep);
        assertThat(stopped.outcome()).isEqualTo(Outcome.PROC_FAILED);
        assertThatThrownBy(() -> driveUntil(() -> false)).hasMessageContaining("has lost a message");
        await(send);
    }

    @Test
    void finalizingWaitsForNoPeerThatWasLostWithItsQueueFull() {
        start(Map.of());
        pass(MemorySegment.ofArray(new byte[1]), MemorySegment.ofArray(new byte[1]));
        for (int sent = 0; sent < 1000; sent++) {
            send(1, MemorySegment.ofArray(new byte[8])).release();
        }
        sender.pml.failPeer(sender.peer(1));
        sender.pml.expectDisconnects();
        assertThat(sender.pml.isFlushed()).isTrue();
    }

    @Test
    void namesTheTransportsToOnePeerAndConnectsToNoOther() {
        start(Map.of());
        assertThat(sender.pml.transportTo(sender.peer(1)))
                .matches("ucx \\S+/\\S+")
                .contains("cma/memory")
                .doesNotContain("self/");
        assertThat(sender.context.self().pmlState()).isNull();
        assertThat(sender.pml.describeTransports()).matches("pml ucx transports self/memory0?,.*(sysv|posix)/memory.*");
    }
}
