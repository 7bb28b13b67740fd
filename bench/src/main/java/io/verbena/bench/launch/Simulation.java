package io.verbena.bench.launch;

import com.sun.management.ThreadMXBean;
import io.verbena.launcher.Mpirun;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.instance.PmlSelection;
import io.verbena.runtime.wireup.PmiLink;
import io.verbena.runtime.wireup.WireUps;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A job of many hosts in one JVM. mpirun, the daemons, their links and PMI servers, and each rank's PMI client and
 * wire-up are the product's own. Threads stand for processes and pipes for ssh, and no network transport is opened.
 */
final class Simulation {
    /**
     * What a job cost.
     *
     * @param linkBytes by host, mpirun's included
     * @param rankBytes what the last rank allocated on the heap
     */
    record Cost(int ranks, int hosts, LongSummaryStatistics linkBytes, long rankBytes, double cpuSeconds) {}

    private static final String TRANSPORT = "btl_simulated";

    /** About as long as the addresses of shared memory and TCP together. */
    private static final int ADDRESS_BYTES = 96;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Settings settings = new SettingsLoader(
                    Map.of("OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self", "OMPI_MCA_mca_base_param_files", "none"),
                    new Properties())
            .load();
    private final LongAdder allocated = new LongAdder();

    private Simulation() {}

    static Cost run(int ranks, int ranksPerHost) throws InterruptedException {
        Threads.useVirtualThreads();
        int hosts = Math.ceilDiv(ranks, ranksPerHost);
        String names = IntStream.range(0, hosts)
                .mapToObj(host -> "simulated" + host + ":" + ranksPerHost)
                .collect(Collectors.joining(","));
        String options = "--stdin none --prefix /simulated --mca plm rsh --mca plm_rsh_agent false"
                + " --mca plm_base_heartbeat_timeout 0 --mca orte_startup_timeout 0 --timeout 600";
        Simulation simulation = new Simulation();
        Queue<SimulatedHost> all = new ConcurrentLinkedQueue<>();
        double before = cpuSeconds();
        int status = Mpirun.run(
                List.of((options + " --host " + names + " -np " + ranks + " false").split(" ")),
                new SimulatedHost(all, simulation::rank));
        if (status != 0) {
            throw new IllegalStateException("the simulated job ended with status " + status);
        }
        return new Cost(
                ranks,
                hosts,
                all.stream().mapToLong(SimulatedHost::bytes).summaryStatistics(),
                simulation.allocated.sum(),
                cpuSeconds() - before);
    }

    private void rank(PmiLink link, Map<String, String> environment) {
        int rank = Integer.parseInt(environment.getOrDefault("OMPI_COMM_WORLD_RANK", ""));
        boolean last = Integer.toString(rank + 1).equals(environment.get("OMPI_COMM_WORLD_SIZE"));
        if (!last) {
            wireUp(link, environment);
            return;
        }
        // Only a platform thread counts what it allocates.
        CompletableFuture.runAsync(
                        () -> {
                            wireUp(link, environment);
                            allocated.add(THREADS.getCurrentThreadAllocatedBytes());
                        },
                        work -> Thread.ofPlatform().daemon().start(work))
                .join();
    }

    /** Goes through the steps of Init and Finalize, and between them looks up the peers of a barrier. */
    private void wireUp(PmiLink link, Map<String, String> environment) {
        WireUp wireUp = WireUps.ofDaemon(link, environment);
        ProcessContext context = ProcessContext.begin(settings, wireUp);
        Pml pml = PmlSelection.joinAndOpen(context);
        context.self().card().put(TRANSPORT, address(wireUp.rank()));
        context.exchangeCards();
        for (int distance = 1; distance < wireUp.size(); distance *= 2) {
            int peer = (wireUp.rank() + distance) % wireUp.size();
            if (!Arrays.equals(context.peers().get(peer).card().get(TRANSPORT), address(peer))) {
                throw new IllegalStateException("rank " + wireUp.rank() + " got a wrong address for rank " + peer);
            }
        }
        wireUp.fence();
        pml.close();
        wireUp.finish();
    }

    private static byte[] address(int rank) {
        return ByteBuffer.allocate(ADDRESS_BYTES).putInt(rank).array();
    }

    /** Of the Java threads alone. The collector's time grows with the one heap that holds every host, as no real host's does. */
    private static double cpuSeconds() {
        return Arrays.stream(THREADS.getThreadCpuTime(THREADS.getAllThreadIds()))
                        .filter(nanos -> nanos > 0)
                        .sum()
                / 1e9;
    }
}
