package io.verbena.runtime.osc;

import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.p2p.CompletedOperation;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.HashSet;
import java.util.Set;

/** What the windows of one process share. Use with the progress token held. */
public final class OscRuntime {
    final Instance instance;
    final ProgressEngine engine;
    final ScratchPool scratch;
    final long pieceSize;
    final int maxPending;
    final boolean sharesMemory;
    final boolean usesRdma;
    final boolean usesAtomics;
    final Operation completed = new CompletedOperation(Outcome.OK);
    long rdmaBytes;
    long atomics;
    long messageBytes;

    public OscRuntime(Instance instance) {
        this.instance = instance;
        engine = instance.engine();
        scratch = instance.context().scratch();
        Settings settings = instance.context().settings();
        pieceSize = settings.get(OscDeclarations.PIECE_SIZE);
        maxPending = settings.get(OscDeclarations.MAX_PENDING);
        Set<String> selected = new HashSet<>();
        for (OscComponent component : OscDeclarations.OSC.select(settings)) {
            selected.add(component.name());
        }
        sharesMemory = selected.contains(OscComponent.SM);
        usesRdma = selected.contains(instance.pml().oscComponent());
        usesAtomics = settings.get(OscDeclarations.ATOMIC_LOCKS);
        PerfVariables counters = instance.context().perfVariables();
        counters.add("osc_rdma_bytes", "Bytes that this process has put and got by RDMA.", () -> rdmaBytes);
        counters.add(
                "osc_rdma_atomics",
                "Atomic operations by which this process has taken and released locks.",
                () -> atomics);
        counters.add(
                "osc_pt2pt_bytes", "Bytes of windows that this process has accessed by messages.", () -> messageBytes);
    }
}
