package io.verbena.runtime.coll.offload;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.spi.coll.OffloadArguments.Kind;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The collectives that {@code coll_ucc_cts} lets through. */
final class OffloadedKinds {
    private final Map<Collective, Kind> blocking = new EnumMap<>(Collective.class);
    private final Map<Collective, Kind> nonBlocking = new EnumMap<>(Collective.class);

    OffloadedKinds(Settings settings) {
        List<String> list = settings.get(UccComponent.KINDS);
        boolean excluding = list.isEmpty() || list.getFirst().startsWith("^");
        Set<String> names = new HashSet<>();
        for (String name : list) {
            names.add((excluding && names.isEmpty() ? name.substring(1) : name).toLowerCase(Locale.ROOT));
        }
        StringJoiner offered = new StringJoiner(", ");
        for (Kind kind : Kind.values()) {
            Collective collective = Collective.valueOf(kind.name());
            offered.add(collective.label());
            if (names.contains(collective.label()) != excluding) {
                blocking.put(collective, kind);
            }
            if (names.contains("i" + collective.label()) != excluding) {
                nonBlocking.put(collective, kind);
            }
        }
        // Open MPI's lists may name other collectives too, which stay with the other components.
        for (Collective collective : Collective.values()) {
            names.remove(collective.label());
            names.remove("i" + collective.label());
        }
        if (!names.isEmpty()) {
            throw settings.setting(UccComponent.KINDS)
                    .invalid(
                            "a list of collectives, which may start with ^",
                            "There is no collective \"" + names.iterator().next() + "\". UCC takes " + offered
                                    + ", and each with a leading i for its non-blocking form.");
        }
    }

    /** Null if the call is not to be offloaded. */
    @Nullable
    Kind of(Call call) {
        return (call.isBlocking() ? blocking : nonBlocking).get(call.kind());
    }
}
