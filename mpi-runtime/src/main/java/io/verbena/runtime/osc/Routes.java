package io.verbena.runtime.osc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.runtime.comm.InternalComm;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.RemoteWindow;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Exposes this process's part of a window to the PML's devices, and finds out how they reach the other parts. */
final class Routes {
    private final InternalComm internal;
    private final @Nullable RemoteWindow[] routes;
    private @Nullable Exposure exposure;
    private boolean atomic;

    /** Starts with no routes. */
    Routes(InternalComm internal) {
        this.internal = internal;
        routes = new RemoteWindow[internal.size()];
    }

    /** Collective. */
    void connect(OscRuntime runtime, Region own, long[] sizes, IntPredicate isDirect) {
        Exposure exposed = runtime.usesRdma && !ranks().allMatch(isDirect)
                ? runtime.instance.pml().expose(own.memory(), own.origin(), own.size())
                : null;
        exposure = exposed;
        boolean words = exposed != null && exposed.hasWords() && runtime.usesAtomics;
        byte[][] offers = new byte[routes.length][0];
        int longest = 0;
        for (int rank = 0; exposed != null && rank < routes.length; rank++) {
            if (words || !isDirect.test(rank)) {
                offers[rank] = exposed.keyFor(internal.communicator().peer(rank));
                longest = Math.max(longest, offers[rank].length);
            }
        }
        for (long length : internal.allGather(longest)) {
            longest = Math.max(longest, (int) length);
        }
        if (longest == 0) {
            return;
        }
        byte[][] keys = swap(offers, longest);
        if (exposed != null) {
            for (int rank = 0; rank < routes.length; rank++) {
                routes[rank] = keys[rank].length == 0
                        ? null
                        : exposed.reach(internal.communicator().peer(rank), keys[rank]);
            }
            runtime.engine.await(exposed::isConnected);
        }
        // Where the data goes by messages anyway, so had the locks better.
        boolean able = words
                && ranks().allMatch(rank -> offers(rank, Rdma.Capability.ATOMICS)
                        && (isDirect.test(rank) || sizes[rank] == 0 || offers(rank, Rdma.Capability.GET)));
        atomic = Arrays.stream(internal.allGather(able ? 1 : 0)).sum() == routes.length;
    }

    private IntStream ranks() {
        return IntStream.range(0, routes.length);
    }

    private boolean offers(int rank, Rdma.Capability capability) {
        RemoteWindow route = routes[rank];
        return route != null && route.has(capability);
    }

    /** Each rank's block is the key's length and then its bytes. */
    private byte[][] swap(byte[][] offers, int longest) {
        int width = 1 + Math.ceilDiv(longest, Long.BYTES);
        long[] out = new long[width * offers.length];
        for (int rank = 0; rank < offers.length; rank++) {
            out[rank * width] = offers[rank].length;
            keyIn(out, rank * width).copyFrom(MemorySegment.ofArray(offers[rank]));
        }
        long[] in = internal.allToAll(out);
        byte[][] keys = new byte[offers.length][];
        for (int rank = 0; rank < offers.length; rank++) {
            keys[rank] = keyIn(in, rank * width).toArray(JAVA_BYTE);
        }
        return keys;
    }

    private static MemorySegment keyIn(long[] blocks, int start) {
        return MemorySegment.ofArray(blocks).asSlice((start + 1L) * Long.BYTES, blocks[start]);
    }

    @Nullable
    RemoteWindow to(int rank) {
        return routes[rank];
    }

    /** Like {@link #to}, but null if the route can neither put nor get. */
    @Nullable
    RemoteWindow forData(int rank) {
        return offers(rank, Rdma.Capability.PUT) || offers(rank, Rdma.Capability.GET) ? routes[rank] : null;
    }

    /** Whether every rank, the owner too, takes each part's locks by atomic operations. All ranks say the same. */
    boolean areAtomic() {
        return atomic;
    }

    /** Whether a member of the window has been lost. */
    boolean haveFailed() {
        return internal.communicator().soundRanks < 0;
    }

    void close() {
        if (exposure != null) {
            exposure.close();
        }
    }
}
