package io.verbena.pml.ob1;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Two ranks in one thread, joined by a BTL that uses every freedom of the contract: it refuses, reorders and fails. */
final class HostileNetwork {
    static final int EAGER_LIMIT = 100;

    final Pml[] pml = new Pml[2];
    final ProcessContext[] context = new ProcessContext[2];
    final InProcessRank[] ranks = new InProcessRank[2];
    int openRegistrations;
    long bytesPut;

    private final Random random;
    private final Rdma.Tuning tuning;
    private final int lanes;
    private final List<List<Module>> modules = List.of(new ArrayList<>(), new ArrayList<>());
    private final List<Runnable> inFlight = new ArrayList<>();
    private final List<MemorySegment> registered = new ArrayList<>();

    HostileNetwork(Random random) {
        this.random = random;
        tuning = new Rdma.Tuning(500, random.nextInt(2) * 300L, 700, random.nextBoolean());
        lanes = 1 + random.nextInt(3);
    }

    /** Also starts the two ranks. */
    HostileNetwork(Random random, Map<String, String> settings) {
        this(random);
        Map<String, byte[]> store = new HashMap<>();
        for (int rank = 0; rank < 2; rank++) {
            ranks[rank] = new InProcessRank(store, rank, List.of(0, 1), settings);
            open(ranks[rank].context);
            context[rank].exchangeCards();
        }
    }

    Pml open(ProcessContext process) {
        int rank = process.self().rank();
        context[rank] = process;
        pml[rank] = Ob1Pml.open(process, List.of(new Declaration()));
        return pml[rank];
    }

    Peer peerOf(int rank) {
        return context[rank].peers().get(1 - rank);
    }

    /** Lets one thing in flight happen; false if nothing is left to do. */
    boolean step() {
        context[0].progress().sweep();
        context[1].progress().sweep();
        return deliverOne() || !pml[0].isFlushed() || !pml[1].isFlushed();
    }

    boolean deliverOne() {
        if (inFlight.isEmpty()) {
            return false;
        }
        inFlight.remove(random.nextInt(inFlight.size())).run();
        return true;
    }

    /** Hands rank 0 a fragment that rank 1 never sent. */
    void inject(long header0, long header1, MemorySegment data) {
        Module module = modules.getFirst().getFirst();
        module.handler.onFragment(module, header0, header1, data, 0, (int) data.byteSize());
    }

    void settle() {
        int steps = 0;
        while (step()) {
            assertThat(++steps).isLessThan(1_000_000);
        }
    }

    private final class Declaration implements BtlComponent {

        @Override
        public String name() {
            return "hostile";
        }

        @Override
        public List<Param<?>> parameters() {
            return List.of();
        }

        @Override
        public int priority(Settings settings) {
            return 1;
        }

        @Override
        public Reach reach() {
            return Reach.NETWORK;
        }

        @Override
        public List<Module> open(ProcessContext process, FragmentHandler handler) {
            int rank = process.self().rank();
            for (int lane = 0; lane < lanes; lane++) {
                modules.get(rank).add(new Module(rank, lane, handler));
            }
            return modules.get(rank);
        }
    }

    private final class Module implements Btl, Endpoint, Rdma {
        private final int rank;
        private final int lane;
        private final FragmentHandler handler;

        Module(int rank, int lane, FragmentHandler handler) {
            this.rank = rank;
            this.lane = lane;
            this.handler = handler;
        }

        @Override
        public int eagerLimit() {
            return EAGER_LIMIT;
        }

        @Override
        public int maxSendSize() {
            return 128 + lane;
        }

        @Override
        public long bandwidth() {
            return 1000L * (lane + 1);
        }

        @Override
        public Endpoint endpoint(Peer peer) {
            return this;
        }

        @Override
        public Rdma rdma() {
            return this;
        }

        @Override
        public void close() {}

        @Override
        public Btl btl() {
            return this;
        }

        @Override
        public Peer peer() {
            return peerOf(rank);
        }

        @Override
        public Tuning tuning() {
            return tuning;
        }

        @Override
        public boolean has(Capability capability) {
            return capability == Capability.PUT;
        }

        @Override
        public boolean accepts(Memory memory) {
            return memory.hasStableAddress();
        }

        @Override
        public boolean send(long header0, long header1, Payload payload, long position, int length) {
            assertThat(length).isLessThanOrEqualTo(maxSendSize());
            if (random.nextInt(4) == 0) {
                return false;
            }
            MemorySegment copy = MemorySegment.ofArray(new byte[length]);
            payload.pack(position, copy, 0, length);
            Module far = modules.get(1 - rank).get(lane);
            inFlight.add(() -> far.handler.onFragment(far, header0, header1, copy, 0, length));
            return true;
        }

        @Override
        public Registration register(Memory memory, long offset, long length, boolean writable) {
            if (random.nextInt(6) == 0) {
                return null;
            }
            int key = registered.size();
            registered.add(memory.segment().asSlice(offset, length));
            openRegistrations++;
            return new Registration() {
                @Override
                public long key() {
                    return key;
                }

                @Override
                public long address() {
                    return 0;
                }

                @Override
                public void release() {
                    assertThat(registered.set(key, null)).isNotNull();
                    openRegistrations--;
                }
            };
        }

        @Override
        public boolean put(
                Endpoint to,
                Registration local,
                long localOffset,
                long key,
                long address,
                long length,
                Completion done) {
            if (random.nextInt(4) == 0) {
                return false;
            }
            inFlight.add(() -> {
                boolean works = random.nextInt(6) > 0;
                MemorySegment.copy(
                        registered.get((int) local.key()),
                        localOffset,
                        registered.get((int) key),
                        address,
                        works ? length : length / 2);
                bytesPut += works ? length : 0;
                done.onTransferDone(works, 0);
            });
            return true;
        }
    }
}
