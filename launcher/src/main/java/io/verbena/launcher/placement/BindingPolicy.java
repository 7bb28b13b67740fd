package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A {@code --bind-to} policy.
 *
 * @param level for {@link Kind#OBJECT}, what a rank is bound to
 * @param overloadAllowed more ranks may be bound to an object than it has CPUs
 * @param ifSupported a host without such objects leaves its ranks unbound
 */
record BindingPolicy(Kind kind, Level level, boolean overloadAllowed, boolean ifSupported) {
    enum Kind {
        NONE,
        OBJECT,
        /** Each rank gets all of the job's CPU list. */
        LIST,
        /** Each rank gets the next CPU of the list. */
        ORDERED_LIST
    }

    private static final String MODIFIERS =
            "overload-allowed oversubscribe-allowed no-overload if-supported ordered report";
    private static final String OVERLOAD_FIX =
            "Run fewer ranks there, bind to something larger, or add :overload-allowed to --bind-to.";

    static BindingPolicy of(Kind kind, Level level) {
        return new BindingPolicy(kind, level, false, false);
    }

    static BindingPolicy parse(Directive directive, FlagValues flags) {
        List<String> words = directive.words();
        Set<String> modifiers = new HashSet<>();
        for (String word : words.subList(1, words.size())) {
            String modifier = Directive.keyword(word, MODIFIERS);
            if (!List.of(MODIFIERS.split(" ", -1)).contains(modifier)) {
                throw directive.notUnderstood(
                        word, "overload-allowed, no-overload, if-supported, ordered or report as a modifier");
            }
            modifiers.add(modifier);
        }
        if (modifiers.contains("report")) {
            flags.imply(MpirunFlag.REPORT_BINDINGS);
        }
        String first = Directive.keyword(words.getFirst(), "none core cpu-list cpulist cpu-set cpuset");
        Kind kind = first.equals("none")
                ? Kind.NONE
                : !List.of("cpu-list", "cpulist", "cpu-set", "cpuset").contains(first)
                        ? Kind.OBJECT
                        : modifiers.contains("ordered") ? Kind.ORDERED_LIST : Kind.LIST;
        Level level = kind == Kind.OBJECT ? Directive.level(first) : Level.BOARD;
        if (level == null) {
            throw directive.notUnderstood(first, "none, cpu-list, " + Directive.OBJECTS);
        }
        return new BindingPolicy(
                kind,
                level,
                modifiers.contains("overload-allowed") || modifiers.contains("oversubscribe-allowed"),
                modifiers.contains("if-supported"));
    }

    /** Binds all processes of one host, in the order in which they were mapped. */
    void apply(MappedNode node, JobPolicy policy) {
        if (kind == Kind.NONE) {
            return;
        }
        if (kind == Kind.ORDERED_LIST) {
            bindInOrder(node, policy);
        } else if (kind == Kind.OBJECT && !node.usable().objects(level).isEmpty()) {
            bindToObjects(node, policy);
        } else if (kind == Kind.OBJECT && !ifSupported) {
            throw new VerbenaException(
                    "Host " + node.name() + " reports no " + level.keyword() + " to bind to.",
                    "Bind to another object, or add :if-supported to --bind-to.");
        } else if (!policy.cpuList().isEmpty()) {
            for (MappedProc proc : node.procs()) {
                proc.bindTo(node.usable().cpus());
            }
        }
    }

    private void bindInOrder(MappedNode node, JobPolicy policy) {
        List<CpuSet> cpus = node.listedCpus();
        int width = policy.cpusPerRank();
        if ((long) node.procs().size() * width > cpus.size() && !overloadAllowed) {
            throw new VerbenaException(
                    "Host " + node.name() + " has " + node.procs().size() + " ranks to bind, but the CPU list has only "
                            + cpus.size() + " entries.",
                    OVERLOAD_FIX);
        }
        int next = 0;
        for (MappedProc proc : node.procs()) {
            for (int i = 0; i < Math.min(width, cpus.size()); i++) {
                proc.bindTo(proc.binding().union(cpus.get(next)));
                next = (next + 1) % cpus.size();
            }
        }
    }

    private void bindToObjects(MappedNode node, JobPolicy policy) {
        int width = policy.cpusPerRank();
        ObjectLoads loads = new ObjectLoads(node.usable(), level, policy.cpuUnit());
        for (MappedProc proc : node.procs()) {
            List<Integer> candidates = loads.objectsIn(proc.locale());
            if (width > candidates.size()) {
                candidates = loads.objectsIn(node.usable().cpus());
            }
            if (width > candidates.size()) {
                throw new VerbenaException(
                        "PE=" + width + " asks for more than the " + candidates.size() + " usable " + level.keyword()
                                + "s of host " + node.name() + ".",
                        "Lower PE, or count hardware threads with --use-hwthread-cpus.");
            }
            List<Integer> left = new ArrayList<>(candidates);
            for (int i = 0; i < width; i++) {
                Integer object = loads.leastLoaded(left, 1);
                if (!loads.hasRoom(object, 1) && !overloadAllowed) {
                    throw new VerbenaException(
                            "Binding " + node.procs().size() + " ranks to " + (width == 1 ? "a" : width) + " "
                                    + level.keyword() + (width == 1 ? "" : "s") + " each on host " + node.name()
                                    + " would put more ranks than CPUs on " + level.keyword() + " " + object + ".",
                            OVERLOAD_FIX);
                }
                left.remove(/* element */ object);
                proc.bindTo(proc.binding().union(loads.add(object, 1)));
            }
        }
    }
}
