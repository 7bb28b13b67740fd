package io.verbena.runtime.coll.ml;

import io.verbena.mca.Selection;
import io.verbena.mca.Settings;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollDeclarations;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.bcol.BcolComponent;
import io.verbena.runtime.coll.sbgp.SbgpComponent;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code ml} knows once in a process. The levels and their components load with the first communicator that could use them. */
final class MlProvider implements CollComponent.Provider {
    final ProcessContext context;
    final long segment;
    final long batch;

    /** Whether the user has asked for {@code ml}, which then takes every call that it can. */
    final boolean requested;

    private final boolean sharedMemory;
    private final Map<SbgpComponent, Long> keys = new HashMap<>();
    private final Map<String, BcolComponent.Factory> factories = new HashMap<>();
    private final List<Levels> levels = new ArrayList<>();

    MlProvider(ProcessContext context) {
        this.context = context;
        Settings settings = context.settings();
        segment = settings.get(MlComponent.SEGMENT);
        batch = segment * settings.get(MlComponent.BATCH);
        requested = settings.isSet(MlComponent.PRIORITY)
                || CollDeclarations.framework().isRequested(settings, "ml");
        sharedMemory = requested || allowsSharedMemory(settings);
    }

    /** Whoever has turned off shared memory for messages means it for collectives too. */
    private static boolean allowsSharedMemory(Settings settings) {
        if (settings.isSet(BtlComponent.FRAMEWORK.selection())) {
            List<BtlComponent> btls = BtlComponent.FRAMEWORK.components();
            for (BtlComponent btl : btls) {
                if (btl.isCalled("sm")) {
                    return Selection.read(settings, BtlComponent.FRAMEWORK.selection(), btls)
                            .allows(btl);
                }
            }
        }
        return true;
    }

    @Override
    public @Nullable CollModule attach(CollGroup group) {
        if (group.size() == 1 || group.remoteSize() > 0) {
            return null;
        }
        int[] hosts = new int[group.size()];
        for (int rank = 0; rank < hosts.length; rank++) {
            Peer peer = group.peer(rank);
            if (peer.isOfOtherJob()) {
                // Another job may have other settings, and numbers its hosts in its own way.
                return null;
            }
            hosts[rank] = context.hosts().hostOf(peer.rank());
        }
        int fullest = mostRepeats(hosts);
        if (!requested && (fullest == 1 || (fullest == hosts.length && !sharedMemory))) {
            return null;
        }
        for (Levels wanted : levels()) {
            for (SbgpComponent grouping : wanted.groupings) {
                keyOf(grouping);
            }
        }
        return new MlModule(this, group, fullest);
    }

    private static int mostRepeats(int[] values) {
        Arrays.sort(values);
        int most = 1;
        for (int i = 1; i < values.length; i++) {
            most += values[i] == values[i - most] ? 1 : 0;
        }
        return most;
    }

    /** The levels of each of {@link Levels#KINDS}; equal ones are one object. */
    List<Levels> levels() {
        while (levels.size() < Levels.KINDS.size()) {
            Levels wanted = Levels.read(context.settings(), Levels.KINDS.get(levels.size()), sharedMemory);
            for (Levels earlier : levels) {
                wanted = earlier.isSameAs(wanted) ? earlier : wanted;
            }
            levels.add(wanted);
        }
        return levels;
    }

    long keyOf(SbgpComponent grouping) {
        Long key = keys.get(grouping);
        if (key == null) {
            key = grouping.key(context);
            keys.put(grouping, key);
        }
        return key;
    }

    BcolComponent.Factory factoryOf(BcolComponent carrier) {
        BcolComponent.Factory factory = factories.get(carrier.name());
        if (factory == null) {
            factory = carrier.open(context);
            factories.put(carrier.name(), factory);
        }
        return factory;
    }
}
