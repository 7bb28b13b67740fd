package io.verbena.runtime.instance;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.HotCode;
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
import java.util.StringJoiner;

/**
 * Picks the PML of a job: the one of highest priority that every rank is willing to run.
 *
 * <p>Hosts differ in their devices, libraries and parameter files. So in a job that spans them, each rank publishes its
 * objections, and rank 0 reads them all and publishes the choice.
 */
public final class PmlSelection {
    private static final String OFFER_KEY = "pml_offer";
    private static final String CHOICE_KEY = "pml_choice";
    /** An offer is the host's name, then each allowed component's name and its objection, which may be empty. */
    private static final String SEPARATOR = "\0";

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

    /** Agrees on a PML with the other ranks, all of which must call, and opens it. */
    public static Pml open(ProcessContext context) {
        PmlSelection choice = new PmlSelection(context);
        choice.askComponents();
        return choice.open(context.hosts().spansHosts() ? choice.agree() : choice.firstUnopposed());
    }

    private void askComponents() {
        for (PmlComponent component : allowed) {
            objections.put(
                    component.name(),
                    allowed.size() == 1 ? "" : component.declines(context).orElse(""));
        }
    }

    private String agree() {
        WireUp wireUp = context.wireUp();
        StringJoiner offer =
                new StringJoiner(SEPARATOR).add(context.self().card().host());
        for (Map.Entry<String, String> objection : objections.entrySet()) {
            offer.add(objection.getKey()).add(objection.getValue());
        }
        wireUp.put(OFFER_KEY, offer.toString().getBytes(StandardCharsets.UTF_8));
        wireUp.fence();
        if (wireUp.rank() == 0) {
            for (int rank = 1; rank < wireUp.size(); rank++) {
                weigh(rank, new String(wireUp.get(rank, OFFER_KEY), StandardCharsets.UTF_8).split(SEPARATOR, -1));
            }
            wireUp.put(CHOICE_KEY, firstUnopposed().getBytes(StandardCharsets.UTF_8));
        }
        wireUp.fence();
        return new String(wireUp.get(0, CHOICE_KEY), StandardCharsets.UTF_8);
    }

    private void weigh(int rank, String[] offer) {
        for (Map.Entry<String, String> objection : objections.entrySet()) {
            String theirs = "its pml setting excludes it, or it is not installed";
            for (int i = 1; i < offer.length; i += 2) {
                theirs = offer[i].equals(objection.getKey()) ? offer[i + 1] : theirs;
            }
            if (objection.getValue().isEmpty() && !theirs.isEmpty()) {
                objection.setValue("rank " + rank + " on host " + offer[0] + " cannot use it: " + theirs);
            }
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
            String outranked =
                    chosen != null ? name + " has a higher priority" : "another rank cannot use it, as rank 0 reports";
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
