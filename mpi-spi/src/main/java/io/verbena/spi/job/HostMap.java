package io.verbena.spi.job;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.topology.Affinity;
import io.verbena.platform.wireup.WireUp;
import java.util.List;

/** Which ranks of this job share a host. Locality is decided here and nowhere else. */
public final class HostMap {
    static final Param<List<String>> POSED_HOSTS = Param.list("mpi_posed_hosts")
            .defaultValue("")
            .level(9)
            .help("For tests: makes one machine pose as several hosts. Names the host of each rank in turn, and is"
                    + " repeated to cover the job: a,b places by node, and a,a,b,b by slot.");

    private final WireUp wireUp;
    private final List<String> posed;
    private final int localRank;
    private final int localSize;
    private final int ranksOnThisMachine;
    private boolean loopback = true;

    HostMap(Settings settings, WireUp wireUp) {
        this.wireUp = wireUp;
        this.posed = settings.get(POSED_HOSTS);
        int before = 0;
        int local = 0;
        int onMachine = 0;
        for (int rank = 0; rank < wireUp.size(); rank++) {
            onMachine += isOnThisMachine(rank) ? 1 : 0;
            if (isLocal(rank)) {
                local++;
                before += rank < wireUp.rank() ? 1 : 0;
            }
        }
        localRank = before;
        localSize = local;
        ranksOnThisMachine = onMachine;
    }

    /** A number that ranks have in common exactly if they share a host. */
    public int hostOf(int rank) {
        int machine = wireUp.hostOf(rank);
        return posed.isEmpty() ? machine : machine * posed.size() + posed.indexOf(posed.get(rank % posed.size()));
    }

    public boolean isLocal(int rank) {
        return hostOf(rank) == hostOf(wireUp.rank());
    }

    /** For a job whose ranks may have networks of their own. */
    void giveUpLoopback() {
        loopback = false;
    }

    boolean isOnLoopback(int rank) {
        return rank == wireUp.rank() || (loopback && isOnThisMachine(rank));
    }

    private boolean isOnThisMachine(int rank) {
        return wireUp.hostOf(rank) == wireUp.hostOf(wireUp.rank());
    }

    /** This rank's place among those of its host. */
    public int localRank() {
        return localRank;
    }

    public int localSize() {
        return localSize;
    }

    /** How many ranks really compete for this machine's cores and memory, whatever hosts they pose as. */
    public int ranksOnThisMachine() {
        return ranksOnThisMachine;
    }

    public boolean spansHosts() {
        return localSize < wireUp.size();
    }

    /** False if loopback reaches every rank, in which case nothing may listen elsewhere. */
    public boolean spansMachines() {
        return ranksOnThisMachine < wireUp.size() || !loopback;
    }

    /** Whether this machine has more of the job's ranks than CPUs for them. A bound rank has that from its launcher. */
    public boolean isCrowded() {
        int cpus = Runtime.getRuntime().availableProcessors();
        String told = System.getenv(Affinity.CPUS_VARIABLE);
        if (told == null && System.getenv("SLURM_CPU_BIND_LIST") != null) {
            told = System.getenv("SLURM_CPUS_ON_NODE");
        }
        try {
            return ranksOnThisMachine > (told == null ? cpus : Math.max(cpus, Integer.parseInt(told)));
        } catch (NumberFormatException e) {
            return ranksOnThisMachine > cpus;
        }
    }
}
