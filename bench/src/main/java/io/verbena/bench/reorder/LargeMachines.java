package io.verbena.bench.reorder;

import com.sun.management.ThreadMXBean;
import io.verbena.runtime.topo.reorder.Machine;
import io.verbena.runtime.topo.reorder.Reordering;
import io.verbena.runtime.topo.reorder.Traffic;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** Places shuffled stencils on made-up machines with two sockets a host, by the code that rank 0 of a job runs. */
public final class LargeMachines {
    private LargeMachines() {}

    /** The first row meets a cold JVM, as a job does. */
    public static void main(String[] args) {
        System.out.println(" ranks  hosts  seconds  allocated B an edge  between hosts, over ideal: before  after");
        place(new Stencil("16x16x16", "4x4x2"));
        place(new Stencil("8x8x8", "4x4x2"));
        place(new Stencil("32x32x16", "4x4x2"));
    }

    private static void place(Stencil stencil) {
        int size = stencil.size();
        int perHost = stencil.ranksPerHost();
        int[][] neighbours =
                IntStream.range(0, size).mapToObj(stencil::neighbours).toArray(int[][]::new);
        int[] hosts = IntStream.range(0, size).map(rank -> rank / perHost).toArray();
        int[] sockets = IntStream.range(0, size).map(rank -> rank % 2).toArray();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long allocated = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        Traffic.Builder traffic = new Traffic.Builder(size);
        long edges = 0;
        for (int node = 0; node < size; node++) {
            for (int neighbour : neighbours[node]) {
                traffic.add(node, neighbour, 1);
                edges++;
            }
        }
        int[] newRanks = Reordering.ofGraph(traffic.build(), new Machine(hosts, sockets));
        double seconds = (System.nanoTime() - start) / 1e9;
        allocated = threads.getCurrentThreadAllocatedBytes() - allocated;

        int[] hostOfNode = new int[size];
        for (int rank = 0; rank < size; rank++) {
            hostOfNode[newRanks[rank]] = hosts[rank];
        }
        System.out.printf(
                Locale.ROOT,
                "%6d %6d %8.2f %20d %34.2f %6.2f%n",
                size,
                size / perHost,
                seconds,
                allocated / edges,
                (double) betweenHosts(neighbours, hosts) / stencil.idealMessages(),
                (double) betweenHosts(neighbours, hostOfNode) / stencil.idealMessages());
    }

    private static long betweenHosts(int[][] neighbours, int[] hostOfNode) {
        return IntStream.range(0, neighbours.length)
                .mapToLong(node -> Arrays.stream(neighbours[node])
                        .filter(other -> hostOfNode[other] != hostOfNode[node])
                        .count())
                .sum();
    }
}
