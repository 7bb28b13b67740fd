package io.verbena.btl.openib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.btl.openib.fake.FakePort;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Registration;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The registration cache, and the limits on locked memory. */
class RegistrationTest extends FakeJob {
    private static final int MIB = 1 << 20;

    private FakeHost host;
    private Rank rank;

    private void open(String... pairs) {
        set(pairs);
        host = fabric.host("a").hca("mlx4_0", FakePort.infiniband(SUBNET));
        rank = start(host);
    }

    private Registration register(Memory memory, long offset, long length) {
        return rank.modules.getFirst().rdma().register(memory, offset, length, true);
    }

    /** Registers and releases; true if the device was spared. */
    private boolean hits(Memory memory, long offset, long length) {
        int before = host.opened.getFirst().registrations;
        register(memory, offset, length).release();
        return host.opened.getFirst().registrations == before;
    }

    private boolean hits(Memory memory) {
        return hits(memory, 0, memory.size());
    }

    private static Memory buffer(int bytes) {
        return Memory.of(ByteBuffer.allocateDirect(bytes));
    }

    @ParameterizedTest
    @CsvSource({
        "/mpi_leave_pinned=auto, 9, true",
        "/mpi_leave_pinned=0, 0, false",
        "/mpi_leave_pinned_pipeline=1, 9, false"
    })
    void registersAReusedBufferOnceIfItMayStayPinned(String setting, int hits, boolean whole) {
        open(setting);
        Memory memory = buffer(MIB);
        assertThat(IntStream.range(0, 10).filter(_ -> hits(memory))).hasSize(hits);
        assertThat(rank.counter("rcache_hits")).isEqualTo(hits);
        assertThat(rank.counter("rcache_misses")).isEqualTo(10 - hits);
        assertThat(rank.counter("rcache_bytes")).isEqualTo(hits == 0 ? 0 : MIB);
        assertThat(rank.modules.getFirst().rdma().tuning().registerWhole()).isEqualTo(whole);
    }

    @Test
    void findsRangesAndViewsAndMergesOverlaps() {
        open();
        ByteBuffer buffer = ByteBuffer.allocateDirect(4000);
        Memory memory = Memory.of(buffer);
        assertThat(hits(memory, 1000, 1000)).isFalse();
        assertThat(hits(memory, 1200, 100)).isTrue();
        assertThat(hits(Memory.of(
                        buffer.slice(1000, 800).order(ByteOrder.nativeOrder()).asIntBuffer())))
                .isTrue();
        assertThat(hits(memory, 1500, 1000)).isFalse();
        assertThat(hits(memory, 1000, 1500)).isTrue();
        assertThat(rank.counter("rcache_bytes")).isEqualTo(1500);
    }

    @Test
    void evictsTheLeastRecentlyUsedButNothingInUse() {
        open("/mpool_rdma_rcache_size_limit=3m");
        List<Memory> buffers = Stream.generate(() -> buffer(MIB)).limit(4).toList();
        Registration held = register(buffers.get(0), 0, MIB);
        assertThat(Stream.of(1, 2, 1, 3, 0, 1, 3, 2).map(index -> hits(buffers.get(index))))
                .containsExactly(false, false, true, false, true, true, true, false);
        assertThat(rank.counter("rcache_evictions")).isEqualTo(2);
        held.release();
        assertThat(rank.counter("rcache_bytes")).isEqualTo(3 * MIB);
    }

    @Test
    void neverServesAnotherAllocationAtTheSameAddress() {
        open();
        try (Arena backing = Arena.ofConfined()) {
            MemorySegment pages = backing.allocate(MIB);
            for (int round = 0; round < 3; round++) {
                try (Arena arena = Arena.ofConfined()) {
                    Memory memory = Memory.of(pages.reinterpret(arena, null));
                    assertThat(hits(memory)).isFalse();
                    assertThat(hits(memory)).isTrue();
                }
            }
            Memory unknown = Memory.of(MemorySegment.ofAddress(pages.address()).reinterpret(MIB));
            assertThat(List.of(hits(unknown), hits(unknown))).containsOnly(false);
        }
    }

    @Test
    void letsACachedBufferBeCollectedAndThenUnpinsIt() {
        open();
        hits(buffer(MIB));
        until(() -> {
            System.gc();
            rank.context.progress().sweep();
            return rank.counter("rcache_bytes") == 0;
        });
        assertThat(host.opened.getFirst().pinnedBytes).isLessThan(MIB);
    }

    @Test
    void evictsAndRetriesThenGivesUp() {
        open();
        host.pinLimit = host.opened.getFirst().pinnedBytes + 2 * MIB;
        List<Memory> buffers = List.of(buffer(MIB), buffer(MIB), buffer(2 * MIB));
        hits(buffers.get(0));
        hits(buffers.get(1));
        assertThat(register(buffers.get(2), 0, 2 * MIB)).isNotNull();
        assertThat(rank.counter("rcache_evictions")).isEqualTo(2);
        assertThat(register(buffers.get(0), 0, MIB)).isNull();
        assertThat(rank.counter("rcache_refusals")).isEqualTo(1);
    }

    @Test
    void keepsUsersBuffersWithinMemlock() {
        memlock = Integer.toString(8 * MIB);
        open("receive_queues=P,65536,8");
        assertThat(register(buffer(7 * MIB), 0, 7 * MIB)).isNull();
        assertThat(register(buffer(4 * MIB), 0, 4 * MIB)).isNotNull();
    }

    @Test
    void saysHowToRaiseALimitThatIsTooLowToStart() {
        memlock = "65536";
        open();
        assertThat(rank.modules).isEmpty();
        assertThat(rank.warnings).singleElement().asString().contains("is 64 KiB", "runs without it");
        assertThatThrownBy(() -> open("/btl=openib"))
                .hasMessageFindingMatch("needs to lock \\d+ KiB")
                .hasMessageContainingAll("is 64 KiB", "limits.conf", "LimitMEMLOCK");
    }

    @Test
    void worksOutTheTranslationTableOfMlx4() {
        write("sys/module/mlx4_core/parameters/log_num_mtt", "8");
        write("sys/module/mlx4_core/parameters/log_mtts_per_seg", "3");
        open("/hwloc_base_sysfs_root=" + folder.resolve("sys"));
        assertThat(rank.warnings).singleElement().asString().contains("only 8 MiB of its 65536 MiB", "log_num_mtt");
        assertThat(register(buffer(8 * MIB), 0, 7 * MIB + 1)).isNull();
        assertThat(register(buffer(8 * MIB), 0, 7 * MIB)).isNotNull();
        assertThatThrownBy(() -> open("abort_not_enough_reg_mem=1")).hasMessageContaining("translation table");
    }
}
