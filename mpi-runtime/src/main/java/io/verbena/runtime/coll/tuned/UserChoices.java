package io.verbena.runtime.coll.tuned;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The algorithms that the user has picked for one communicator. A rule beats a parameter. */
@SuppressWarnings("EnumOrdinal") // The arrays are tables by collective.
public final class UserChoices {
    private final int size;
    private final Rules.@Nullable Table[] tables = new Rules.Table[Collective.values().length];
    private final @Nullable AlgorithmChoice[] forced = new AlgorithmChoice[tables.length];

    private UserChoices(Settings settings, int size) {
        this.size = size;
        Rules rules = rules(settings);
        for (Forcing forcing : Forcing.all()) {
            tables[forcing.kind().ordinal()] = rules.tableFor(forcing.kind(), size);
            forced[forcing.kind().ordinal()] = forcing.read(settings);
        }
    }

    /** Reads the choices for a communicator of this size; null if they are turned off. */
    public static @Nullable UserChoices read(Settings settings, int size) {
        return settings.get(TunedParams.DYNAMIC) ? new UserChoices(settings, size) : null;
    }

    static Rules rules(Settings settings) {
        String file = settings.get(TunedParams.RULES_FILE);
        try {
            return file.isEmpty() ? Rules.NONE : Rules.read(Path.of(file));
        } catch (InvalidPathException e) {
            throw settings.invalid(TunedParams.RULES_FILE, "a file's name in this locale's character set");
        }
    }

    /** Whether the user has picked this call's algorithm. */
    public boolean cover(Call call) {
        return find(call) != null;
    }

    @Nullable
    AlgorithmChoice find(Call call) {
        Rules.Table table = tables[call.kind().ordinal()];
        AlgorithmChoice rule = table == null ? null : table.find(call.commonBytes(size));
        return rule != null ? rule : forced[call.kind().ordinal()];
    }
}
