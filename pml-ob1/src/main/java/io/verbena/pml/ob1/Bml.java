package io.verbena.pml.ob1;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.HotCode;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The BTL management layer: opens the BTLs that the job needs, and finds each peer's {@link Ob1Proc} when it is first talked to. */
final class Bml {
    private final ProcessContext context;
    private final Log log;
    /** Highest exclusivity first. */
    private final List<BtlComponent> closed;

    private final List<OpenComponent> opened = new ArrayList<>();
    private final @Nullable Ob1Proc[] byWorldRank;

    private record OpenComponent(BtlComponent component, int exclusivity, List<? extends Btl> modules) {}

    Bml(ProcessContext context, List<BtlComponent> selected) {
        this.context = context;
        log = BtlComponent.FRAMEWORK.log(context.settings());
        closed = new ArrayList<>(selected);
        byWorldRank = new Ob1Proc[context.peers().ownJob().size()];
        // A process can always talk to itself, whatever the list says.
        for (BtlComponent component : BtlComponent.FRAMEWORK.components()) {
            if (component.reach() == BtlComponent.Reach.SELF && !closed.contains(component)) {
                closed.add(component);
            }
            if (!closed.contains(component)
                    && BtlComponent.FRAMEWORK.isRequested(context.settings(), component.name())) {
                context.warn("btl " + component.name() + " was asked for, but cannot run on host "
                        + context.self().card().host() + ": "
                        + component.unavailable(context.settings()).orElse("") + ".");
            }
        }
    }

    void openForThisJob(FragmentHandler handler) {
        open(BtlComponent.Reach.SELF, Integer.MIN_VALUE, handler);
        int local = context.hosts().localSize() > 1
                ? open(BtlComponent.Reach.HOST, Integer.MIN_VALUE, handler)
                : Integer.MAX_VALUE;
        open(
                BtlComponent.Reach.NETWORK,
                context.hosts().spansHosts() || context.containers().mayBeApart() ? Integer.MIN_VALUE : local,
                handler);
        for (BtlComponent component : closed) {
            log.log(Log.COMPONENT, "component " + component.name() + " passed over: no rank of this job needs it");
        }
    }

    void openTheRest(FragmentHandler handler) {
        open(BtlComponent.Reach.HOST, Integer.MIN_VALUE, handler);
        open(BtlComponent.Reach.NETWORK, Integer.MIN_VALUE, handler);
    }

    /** Opens the components of one reach that outrank {@code above}; returns the best rank that gave a module. */
    private int open(BtlComponent.Reach reach, int above, FragmentHandler handler) {
        int best = Integer.MIN_VALUE;
        for (BtlComponent component : List.copyOf(closed)) {
            int exclusivity = component.priority(context.settings());
            if (component.reach() != reach || exclusivity <= above) {
                continue;
            }
            closed.remove(component);
            List<? extends Btl> modules = component.open(context, handler);
            if (!modules.isEmpty()) {
                HotCode.prepare(component.getClass().getPackageName());
                int at = 0;
                while (at < opened.size() && opened.get(at).exclusivity >= exclusivity) {
                    at++;
                }
                opened.add(at, new OpenComponent(component, exclusivity, modules));
                Ob1PerfVariables.addTraffic(context.perfVariables(), component.name(), byWorldRank);
                best = Math.max(best, exclusivity);
            }
        }
        return best;
    }

    Ob1Proc to(Peer peer) {
        return peer.pmlState() instanceof Ob1Proc proc ? proc : create(peer);
    }

    @Cold
    private Ob1Proc create(Peer peer) {
        Ob1Proc proc = find(peer);
        if (proc == null) {
            throw context.fail(unreachable(peer));
        }
        peer.setPmlState(proc);
        if (peer.id() < byWorldRank.length) {
            byWorldRank[peer.id()] = proc;
        }
        if (log.enabled(Log.INFO)) {
            log.log(Log.INFO, peer + " is reached by " + proc.endpoints.length + " module(s) of btl " + proc.transport);
        }
        return proc;
    }

    private @Nullable Ob1Proc find(Peer peer) {
        List<Endpoint> reaching = new ArrayList<>();
        OpenComponent first = null;
        for (OpenComponent transport : opened) {
            if (first != null && transport.exclusivity < first.exclusivity) {
                break;
            }
            if (peer.isSelf() != (transport.component.reach() == BtlComponent.Reach.SELF)) {
                continue;
            }
            for (Btl module : transport.modules) {
                Endpoint endpoint = module.endpoint(peer);
                if (endpoint != null) {
                    reaching.add(endpoint);
                    first = first == null ? transport : first;
                }
            }
        }
        return first == null ? null : new Ob1Proc(peer, first.component.name(), reaching);
    }

    private VerbenaException unreachable(Peer peer) {
        StringJoiner names = new StringJoiner(",");
        for (OpenComponent transport : opened) {
            names.add(transport.component.name());
        }
        return new VerbenaException(
                context.self() + " cannot reach " + peer + " with the transports that it has open: " + names + ".",
                "Allow one that both have, such as --mca btl self,sm,tcp. --mca btl_base_verbose 10 says why each was passed over.");
    }

    List<Btl> modules() {
        List<Btl> all = new ArrayList<>();
        for (OpenComponent transport : opened) {
            all.addAll(transport.modules);
        }
        return all;
    }

    /** Names the transports that reach some rank of this job, and their ports. */
    String describe() {
        Set<String> used = new HashSet<>();
        for (int rank = 0; rank < byWorldRank.length; rank++) {
            Ob1Proc proc = find(context.peers().get(rank));
            if (proc != null) {
                used.add(proc.transport);
            }
        }
        List<String> names = new ArrayList<>();
        Set<String> ports = new LinkedHashSet<>();
        for (OpenComponent transport : opened) {
            if (used.contains(transport.component.name())) {
                names.add(
                        transport.component.reach() == BtlComponent.Reach.SELF ? 0 : names.size(),
                        transport.component.name());
                for (Btl module : transport.modules) {
                    module.port().ifPresent(ports::add);
                }
            }
        }
        return "btl " + String.join(",", names) + (ports.isEmpty() ? "" : " ports " + String.join(",", ports));
    }
}
