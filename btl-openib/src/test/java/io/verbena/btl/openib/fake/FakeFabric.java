package io.verbena.btl.openib.fake;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntBinaryOperator;

/**
 * An RDMA fabric in memory, for what Soft-RoCE lacks. It moves only in {@link #step()}, at a seeded pace, and throws an
 * {@link AssertionError} for any use of verbs that a real device would punish.
 */
public final class FakeFabric {
    /** The LID of the router on every subnet, and the service level and the MTU of the paths through it. */
    public static final int ROUTER_LID = 77;

    public static final int ROUTED_LEVEL = 9;
    public static final int ROUTED_MTU = 2048;

    /** Every reliable connection that was made, by its own end. */
    public final List<Joint> joints = new ArrayList<>();
    /** Every question to the subnet administrator, as "source>destination". */
    public final List<String> pathQueries = new ArrayList<>();
    /** The subnet administrator's service level for two LIDs; null if none answers. */
    public IntBinaryOperator administrator;

    public double datagramLoss;

    /** Whether a router joins the InfiniBand subnets. */
    public boolean routed;

    /** How long a queue pair resends to a port that does not answer. */
    public long retryNanos;

    /** How many of the next requests rdmacm rejects, as when a listener's backlog is full. */
    public int rejections;
    /** Bits to flip in the next message or write. A message also takes this length, if its buffer holds that. */
    public byte[] damage;

    final Random random;
    final Map<Integer, FakeQueuePair> queuePairs = new LinkedHashMap<>();
    final Map<InetSocketAddress, FakeConnectionManager> listeners = new HashMap<>();
    final IdentityHashMap<QueuePair, FakeConnectionManager.Link> links = new IdentityHashMap<>();
    final List<PortInfo> ports = new ArrayList<>();
    private int lastNumber;

    /** The route is null for a connection that rdmacm made. */
    public record Joint(
            String host,
            String device,
            QueuePair.InitAttributes shape,
            AddressVector route,
            QueuePair.Reliability reliability) {}

    public FakeFabric(long seed) {
        random = new Random(seed);
    }

    public FakeHost host(String name) {
        return new FakeHost(this, name);
    }

    /** Lets each queue pair do some of its work, or none. */
    public void step() {
        for (FakeQueuePair queuePair : queuePairs.values()) {
            for (int turns = random.nextInt(4); turns > 0; turns--) {
                queuePair.step();
            }
        }
    }

    /** The queue pairs of connections that a host's devices hold. */
    public long queuePairsOf(FakeHost host) {
        return queuePairs.values().stream()
                .filter(queuePair -> queuePair.device.host == host && queuePair.type != FakeQueuePair.Type.UD)
                .count();
    }

    /** What arrives of these bytes; if they are damaged, from {@code least} to {@code most} of them. */
    MemorySegment carry(MemorySegment bytes, long least, long most) {
        if (damage == null) {
            return bytes;
        }
        byte[] damaged = Arrays.copyOf(bytes.toArray(JAVA_BYTE), (int) Math.clamp(damage.length, least, most));
        for (int at = 0; at < Math.min(damage.length, damaged.length); at++) {
            damaged[at] ^= damage[at];
        }
        damage = null;
        return MemorySegment.ofArray(damaged);
    }

    /** A queue pair number, key, address or port that nothing else has. */
    int nextNumber() {
        return ++lastNumber;
    }
}
