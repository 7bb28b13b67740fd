package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.platform.topology.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code --map-by} policy.
 *
 * @param level the objects that ranks go round; the board if they are mapped to whole hosts
 * @param perObject the N of {@code ppr:N}
 * @param cpusPerRank the n of {@code PE=n}, or 0
 * @param oversubscribe what the modifiers say of it, or null
 * @param hostfile the file of {@code seq:file=}, or empty
 */
record MappingPolicy(
        Kind kind,
        Level level,
        int perObject,
        int cpusPerRank,
        @Nullable Boolean oversubscribe,
        String hostfile) {
    enum Kind {
        /** Depends on the size of the job: see {@link #forJobOf}. */
        DEFAULT,
        /** Fills one host before the next. */
        FILL,
        /** Goes round the hosts. */
        NODE,
        /** Goes round the objects of all hosts. */
        SPAN,
        /** A fixed number of ranks on each object. */
        PPR,
        /** One rank for each mention of a host. */
        SEQUENTIAL
    }

    /** Adds to the flags those that some of the policy's words stand for. */
    static MappingPolicy parse(Directive directive, FlagValues flags) {
        List<String> words = directive.words();
        String first = Directive.keyword(words.getFirst(), "slot node seq ppr rankfile dist");
        if (first.equals("dist")) {
            flags.ignore("The device of --map-by dist", "ranks go round all NUMA nodes");
        }
        Level level =
                first.equals("dist") ? Level.NUMA : first.equals(words.getFirst()) ? Directive.level(first) : null;
        Kind kind = switch (first) {
            case "" -> Kind.DEFAULT;
            case "node" -> Kind.NODE;
            case "seq" -> Kind.SEQUENTIAL;
            case "ppr" -> Kind.PPR;
            default -> Kind.FILL;
        };
        if (kind == Kind.FILL
                && level == null
                && !List.of("slot", "rankfile", "pe-list=").contains(first)) {
            throw directive.notUnderstood(
                    first, "slot, node, seq, ppr:N:OBJECT, pe-list=CPUS, rankfile:file=FILE, " + Directive.OBJECTS);
        }
        int perObject = 0;
        if (kind == Kind.PPR) {
            String object = words.size() < 3 ? "" : words.get(2);
            level = Directive.keyword(object, "node").equals("node") ? Level.BOARD : Directive.level(object);
            if (level == null) {
                throw directive.notUnderstood(
                        directive.text(), "ppr:N:OBJECT, where OBJECT is node, " + Directive.OBJECTS);
            }
            perObject = JobLimits.number(words.get(1), 1, JobLimits.RANKS, directive + ": the count");
        }
        if (first.equals("pe-list=")) {
            flags.imply(MpirunFlag.CPU_SET, directive.value("pe-list"));
        }
        if (first.equals("rankfile")) {
            if (directive.value("file").isEmpty()) {
                throw directive.notUnderstood(directive.text(), "rankfile:file=FILE");
            }
            flags.imply(MpirunFlag.RANKFILE, directive.value("file"));
        }
        String width = flags.value(MpirunFlag.CPUS_PER_RANK);
        int cpusPerRank = width == null ? 0 : JobLimits.number(width, 1, JobLimits.RANKS, "--cpus-per-rank");
        Boolean oversubscribe = null;
        for (String word : words.subList(kind == Kind.PPR ? 3 : 1, words.size())) {
            String modifier = word.contains("=")
                    ? word.substring(0, word.indexOf('=') + 1)
                    : Directive.keyword(
                            word,
                            "span oversubscribe nooversubscribe nolocal hwtcpus corecpus ordered inherit noinherit");
            switch (modifier) {
                case "pe=" -> cpusPerRank = JobLimits.number(word.substring(3), 1, JobLimits.RANKS, directive + ": PE");
                case "span" -> kind = kind == Kind.FILL && level != null ? Kind.SPAN : kind;
                case "oversubscribe", "nooversubscribe" -> oversubscribe = modifier.equals("oversubscribe");
                case "nolocal" -> flags.imply(MpirunFlag.NOLOCAL);
                case "hwtcpus" -> flags.imply(MpirunFlag.USE_HWTHREAD_CPUS);
                case "ordered" -> flags.imply(MpirunFlag.BIND_TO, "cpu-list:ordered");
                case "inherit" ->
                    flags.ignore(directive.origin() + " :INHERIT", "a spawned job is placed by its own hints");
                case "corecpus", "noinherit" -> {}
                default -> {
                    boolean known = modifier.equals("file=")
                            ? first.equals("rankfile") || first.equals("seq")
                            : modifier.equals("device=") && first.equals("dist");
                    if (!known) {
                        throw directive.notUnderstood(
                                word,
                                "PE=n, SPAN, OVERSUBSCRIBE, NOOVERSUBSCRIBE, NOLOCAL, HWTCPUS, CORECPUS or ORDERED as a modifier");
                    }
                }
            }
        }
        return new MappingPolicy(
                kind,
                level == null ? Level.BOARD : level,
                perObject,
                cpusPerRank,
                oversubscribe,
                kind == Kind.SEQUENTIAL ? directive.value("file") : "");
    }

    /** This policy with the default spelt out. */
    MappingPolicy forJobOf(int ranks, Level cpuUnit) {
        if (kind != Kind.DEFAULT) {
            return this;
        }
        Level chosen = ranks > 2 ? Level.NUMA : cpusPerRank > 1 ? Level.BOARD : cpuUnit;
        return new MappingPolicy(Kind.FILL, chosen, 0, cpusPerRank, oversubscribe, hostfile);
    }

    /** This policy as {@code -N} or {@code --npersocket} changes it. */
    MappingPolicy withCountPer(Level object, int count) {
        return new MappingPolicy(Kind.PPR, object, count, cpusPerRank, oversubscribe, hostfile);
    }
}
