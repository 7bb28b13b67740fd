package io.verbena.runtime.comm;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Affinity;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pieces of hardware that this process is confined to at one moment, under hwloc's names for their kinds. */
public final class HardwarePlace {
    /** Largest first. */
    static final List<Level> LEVELS = List.of(Level.values()).reversed();

    private static final String SCHEME = "hwloc://";

    private final Topology host;
    private final int firstCpu;
    private final Map<Level, CpuSet> within = new EnumMap<>(Level.class);

    public HardwarePlace(Settings settings) {
        CpuSet bound;
        try {
            host = Topology.discoverWhole(settings);
            bound = Affinity.current(settings).cpus();
        } catch (VerbenaException e) {
            throw new MpiError(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
        }
        firstCpu = bound.first();
        for (Level level : LEVELS) {
            for (CpuSet piece : host.objects(level)) {
                if (level == Level.BOARD || piece.containsAll(bound)) {
                    within.put(level, piece);
                }
            }
        }
    }

    /** For each kind that the host has, whether this process is within one piece of it. */
    public Map<String, String> describe() {
        Map<String, String> kinds = new LinkedHashMap<>();
        for (Level level : LEVELS) {
            if (!host.objects(level).isEmpty()) {
                kinds.put(nameOf(level), Boolean.toString(within.containsKey(level)));
            }
        }
        return kinds;
    }

    /** A number that is not negative, from which another process of the host can tell what it {@link #shares}. */
    int mark() {
        int mark = firstCpu << LEVELS.size();
        for (Level level : within.keySet()) {
            mark |= 1 << LEVELS.indexOf(level);
        }
        return mark;
    }

    /** Whether this process and one of the same host are both within one piece. */
    boolean shares(Level level, int mark) {
        CpuSet piece = within.get(level);
        return level == Level.BOARD
                || (piece != null
                        && (mark & (1 << LEVELS.indexOf(level))) != 0
                        && piece.contains(mark >> LEVELS.size()));
    }

    static String nameOf(Level level) {
        return SCHEME
                + switch (level) {
                    case BOARD -> "Machine";
                    case SOCKET -> "Package";
                    case NUMA -> "NUMANode";
                    case L3CACHE -> "L3Cache";
                    case L2CACHE -> "L2Cache";
                    case L1CACHE -> "L1Cache";
                    case CORE -> "Core";
                    case HWTHREAD -> "PU";
                };
    }

    /** Takes hwloc's names, with or without the scheme, and mpirun's. Null for any other. */
    static @Nullable Level levelOf(String name) {
        String word = name.strip().toLowerCase(Locale.ROOT);
        if (word.equals("mpi_shared_memory") || word.equals("host")) {
            return Level.BOARD;
        }
        for (Level level : LEVELS) {
            String full = nameOf(level).toLowerCase(Locale.ROOT);
            if (word.equals(level.keyword()) || full.equals(word) || full.equals(SCHEME + word)) {
                return level;
            }
        }
        return null;
    }
}
