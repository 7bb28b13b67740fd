package io.verbena.bench.openib;

import io.verbena.btl.openib.Openib;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.pml.ob1.Ob1Component;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One message of 8 bytes through pml ob1 and btl openib: posting its receive, sending it, and polling until it has been
 * matched and copied out. The two ranks take turns in one thread, on an {@link IdleDevice}, whose copy is counted too.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls open() first.
public class Overhead {
    /** Whether messages go into rings, or to receive queues. */
    @Param({"true", "false"})
    public boolean eagerRdma;

    private Side first;
    private Side second;

    private record OnDevice(IdleDevice device) implements BtlComponent {
        @Override
        public String name() {
            return "openib";
        }

        @Override
        public List<io.verbena.mca.Param<?>> parameters() {
            return List.of();
        }

        @Override
        public int priority(Settings settings) {
            return 0;
        }

        @Override
        public Reach reach() {
            return Reach.NETWORK;
        }

        @Override
        public List<Btl> open(ProcessContext context, FragmentHandler handler) {
            return Openib.open(context, handler, device, Path.of("/proc"));
        }
    }

    private static final class Side {
        final ProcessContext context;
        final Pml pml;
        final Peer peer;
        final Payload data = new Payload().setBytes(Memory.of(ByteBuffer.allocateDirect(Long.BYTES)), 0, Long.BYTES);

        Side(Settings settings, PairWireUp wireUp, IdleDevice device) {
            context = ProcessContext.join(settings, wireUp);
            pml = Ob1Component.openOver(context, List.of(new OnDevice(device)));
            context.exchangeCards();
            peer = context.peers().get(1 - wireUp.rank());
        }
    }

    @Setup
    public void open() {
        Settings settings = Settings.of(Map.of("btl_openib_use_eager_rdma", Boolean.toString(eagerRdma)));
        Map<String, byte[]> store = new HashMap<>();
        IdleDevice device = new IdleDevice();
        first = new Side(settings, new PairWireUp(0, store), device);
        second = new Side(settings, new PairWireUp(1, store), device);
    }

    @Benchmark
    @OperationsPerInvocation(2)
    public void sendAndReceive() {
        pass(first, second);
        pass(second, first);
    }

    private static void pass(Side from, Side to) {
        Operation receive = to.pml.receive(0, 0, 0, to.data);
        if (!from.pml.sendNow(from.peer, 0, 0, 0, from.data)) {
            from.pml.send(from.peer, 0, 0, 0, from.data, false).release();
        }
        to.context.progress().poll();
        while (!receive.isDone()) {
            from.context.progress().poll();
            to.context.progress().poll();
        }
        receive.release();
    }
}
