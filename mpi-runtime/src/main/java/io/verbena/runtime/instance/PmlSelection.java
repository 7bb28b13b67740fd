package io.verbena.runtime.instance;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlComponent;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Picks the PML of a job: the one of highest priority that every rank is willing to run.
 *
 * <p>Hosts differ in their devices, libraries and parameter files. So in a job that spans them, a rank raises its objection to a component under that component's name, and rank 0 publishes its order. Every rank then reads one value for each component, whatever the job's size.
 */
public final class PmlSelection {
    private static final String ORDER_KEY = "pml_order";
    private static final String OBJECTION_KEY = "pml_not_";

    private final ProcessContext context;
    private final Log log;
    private final List<PmlComponent> allowed;
    /** By component, highest priority first; empty while nobody objects. */
    private final Map<String, String> objections = new LinkedHashMap<>();

    private PmlSelection(ProcessContext context) {
        this.context = context;
        log = PmlComponent.FRAMEWORK.log(context.settings());
        allowed = PmlComponent.FRAMEWORK.select(context.settings());
    }

    /** Completes the join of a context that has {@linkplain ProcessContext#begin begun}, and agrees on a PML in the same fence. Then opens that. */
    public static Pml joinAndOpen(ProcessContext context) {
        PmlSelection choice = new PmlSelection(context);
        choice.askComponents();
        boolean spansHosts = context.hosts().spansHosts();
        if (spansHosts) {
            choice.publish();
        }
        context.join();
        if (spansHosts) {
            choice.hearOthers();
        }
        return choice.open(choice.firstUnopposed());
    }

    private void askComponents() {
        for (PmlComponent component : allowed) {
            objections.put(
                    component.name(),
                    allowed.size() == 1 ? "" : component.declines(context).orElse(""));
        }
    }

    private void publish() {
        WireUp wireUp = context.wireUp();
        if (wireUp.rank() == 0) {
            wireUp.put(ORDER_KEY, String.join(",", objections.keySet()).getBytes(StandardCharsets.UTF_8));
        }
        for (PmlComponent component : PmlComponent.FRAMEWORK.components()) {
            String objection =
                    objections.getOrDefault(component.name(), "its pml setting excludes it, or it cannot run there");
            if (!objection.isEmpty()) {
                wireUp.raise(
                        OBJECTION_KEY + component.name(),
                        ("rank " + wireUp.rank() + " on host " + LocalHost.name() + " cannot use it: " + objection)
                                .getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    /** Leaves the components in rank 0's order, each with any rank's objection. */
    private void hearOthers() {
        WireUp wireUp = context.wireUp();
        Map<String, String> own = new LinkedHashMap<>(objections);
        objections.clear();
        for (String name : new String(wireUp.get(0, ORDER_KEY), StandardCharsets.UTF_8).split(",", -1)) {
            byte[] raised = wireUp.raised(OBJECTION_KEY + name);
            String ours = own.get(name);
            if (ours == null && raised == null) {
                throw new VerbenaException(
                        "Rank 0 may choose pml " + name + ", which is not installed on host " + LocalHost.name() + ".",
                        "Install it on every host, or exclude it: --mca pml ^" + name + ".");
            }
            objections.put(
                    name,
                    ours != null && !ours.isEmpty()
                            ? ours
                            : raised == null ? "" : new String(raised, StandardCharsets.UTF_8));
        }
    }

    private String firstUnopposed() {
        StringBuilder reasons = new StringBuilder();
        for (Map.Entry<String, String> objection : objections.entrySet()) {
            if (objection.getValue().isEmpty()) {
                return objection.getKey();
            }
            reasons.append("\n  ").append(objection.getKey()).append(": ").append(objection.getValue());
        }
        throw new VerbenaException(
                "No PML that " + context.self() + " allows can carry this job's messages." + reasons,
                "Allow ob1 on every host, for example with --mca pml ob1. ompi_info lists the components.");
    }

    private Pml open(String name) {
        PmlComponent chosen = null;
        for (PmlComponent component : allowed) {
            if (component.name().equals(name)) {
                chosen = component;
                continue;
            }
            String objection = objections.getOrDefault(component.name(), "");
            String outranked = chosen != null ? name + " has a higher priority" : "rank 0 does not allow it";
            log.log(
                    Log.COMPONENT,
                    "component " + component.name() + " passed over: " + (objection.isEmpty() ? outranked : objection));
            component.passOver();
        }
        log.log(Log.COMPONENT, "component " + name + " selected");
        try {
            HotCode.prepare(Objects.requireNonNull(chosen).getClass().getPackageName());
            Pml pml = chosen.open(context);
            explainUnusedBtls(name);
            return pml;
        } catch (VerbenaException e) {
            throw new VerbenaException(
                    "pml " + name + " cannot run on host "
                            + context.self().card().host() + ": " + e.what(),
                    e.fix(),
                    e);
        }
    }

    private void explainUnusedBtls(String pml) {
        Log btlLog = BtlComponent.FRAMEWORK.log(context.settings());
        if (!pml.equals("ob1") && btlLog.enabled(Log.COMPONENT)) {
            for (BtlComponent btl : BtlComponent.FRAMEWORK.components()) {
                btlLog.log(Log.COMPONENT, "component " + btl.name() + " passed over: pml " + pml + " uses no BTL");
            }
        }
    }
}
