package mpi;

import io.verbena.runtime.CommHandle;
import io.verbena.runtime.dynamic.SpawnCommand;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a spawn, and makes the call. */
final class Spawns {
    private Spawns() {}

    /** Only the root reads the arrays, but for {@code errcodes}. */
    static Intercomm spawn(
            Intracomm parent,
            @Nullable String @Nullable [] commands,
            @Nullable String @Nullable [] @Nullable [] arguments,
            int @Nullable [] counts,
            @Nullable Info @Nullable [] infos,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return parent.construct(new Intercomm(), live -> {
            int[] codes = errcodes == null ? new int[0] : errcodes;
            try {
                CommHandle made = live.spawn(root, () -> commands(commands, arguments, counts, infos));
                Arrays.fill(
                        codes,
                        0,
                        made == null
                                ? codes.length
                                : Math.min(codes.length, made.remoteGroup().size()),
                        MPI.SUCCESS);
                return made;
            } catch (MpiError e) {
                Arrays.fill(codes, MPI.ERR_SPAWN);
                throw e;
            }
        });
    }

    private static List<SpawnCommand> commands(
            @Nullable String @Nullable [] commands,
            @Nullable String @Nullable [] @Nullable [] arguments,
            int @Nullable [] counts,
            @Nullable Info @Nullable [] infos) {
        if (commands == null
                || commands.length == 0
                || counts == null
                || counts.length < commands.length
                || (arguments != null && arguments.length < commands.length)
                || (infos != null && infos.length < commands.length)) {
            throw new MpiError(ErrorClass.ARG, "there must be a command, and an entry for each command in every array");
        }
        List<SpawnCommand> all = new ArrayList<>();
        for (int i = 0; i < commands.length; i++) {
            List<String> words = new ArrayList<>(List.of(Arguments.given(commands[i], "the command")));
            @Nullable String[] own = arguments == null ? null : arguments[i];
            for (int at = 0; own != null && at < own.length; at++) {
                words.add(Arguments.given(own[at], "an argument"));
            }
            all.add(new SpawnCommand(words, counts[i], infos == null ? Map.of() : Info.hintsOf(infos[i])));
        }
        return all;
    }
}
