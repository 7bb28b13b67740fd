package io.verbena.launcher.placement;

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
 */
record MappingPolicy(
        Kind kind,
        Level level,
        int perObject,
        int cpusPerRank,
        @Nullable Boolean oversubscribe) {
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

    static MappingPolicy parse(Directive directive) {
        List<String> words = directive.words();
        String first = words.getFirst();
        Level level = Directive.level(first);
        Kind kind = switch (first) {
            case "" -> Kind.DEFAULT;
            case "node" -> Kind.NODE;
            case "seq" -> Kind.SEQUENTIAL;
            case "ppr" -> Kind.PPR;
            default -> Kind.FILL;
        };
        if (kind == Kind.FILL && level == null && !first.equals("slot")) {
            throw directive.notUnderstood(first, "slot, node, seq, ppr:N:OBJECT, " + Directive.OBJECTS);
        }
        int perObject = 0;
        if (kind == Kind.PPR) {
            String object = words.size() < 3 ? "" : words.get(2);
            level = object.equals("node") ? Level.BOARD : Directive.level(object);
            if (level == null) {
                throw directive.notUnderstood(
                        directive.text(), "ppr:N:OBJECT, where OBJECT is node, " + Directive.OBJECTS);
            }
            perObject = JobLimits.number(words.get(1), 1, JobLimits.RANKS, directive + ": the count");
        }
        int cpusPerRank = 0;
        Boolean oversubscribe = null;
        for (String word : words.subList(kind == Kind.PPR ? 3 : 1, words.size())) {
            if (word.startsWith("pe=")) {
                cpusPerRank = JobLimits.number(word.substring(3), 1, JobLimits.RANKS, directive + ": PE");
            } else if (word.equals("span")) {
                kind = kind == Kind.FILL && level != null ? Kind.SPAN : kind;
            } else if (word.equals("oversubscribe") || word.equals("nooversubscribe")) {
                oversubscribe = word.equals("oversubscribe");
            } else {
                throw directive.notUnderstood(word, "PE=n, SPAN, OVERSUBSCRIBE or NOOVERSUBSCRIBE as a modifier");
            }
        }
        return new MappingPolicy(kind, level == null ? Level.BOARD : level, perObject, cpusPerRank, oversubscribe);
    }

    /** This policy with the default spelt out. */
    MappingPolicy forJobOf(int ranks, Level cpuUnit) {
        if (kind != Kind.DEFAULT) {
            return this;
        }
        Level chosen = ranks > 2 ? Level.NUMA : cpusPerRank > 1 ? Level.BOARD : cpuUnit;
        return new MappingPolicy(Kind.FILL, chosen, 0, cpusPerRank, oversubscribe);
    }

    /** This policy as {@code -N} or {@code --npersocket} changes it. */
    MappingPolicy withCountPer(Level object, int count) {
        return new MappingPolicy(Kind.PPR, object, count, cpusPerRank, oversubscribe);
    }
}
