package io.verbena.runtime.coll.tuned;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.schedule.Lane;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the choice for a call into steps. */
final class TunedModule implements CollModule {
    private final int size;
    private final Defaults defaults;
    private final @Nullable UserChoices userChoices;

    TunedModule(int size, Defaults defaults, @Nullable UserChoices userChoices) {
        this.size = size;
        this.defaults = defaults;
        this.userChoices = userChoices;
    }

    private @Nullable AlgorithmChoice choose(Call call) {
        AlgorithmChoice choice = userChoices == null ? null : userChoices.find(call);
        return choice != null ? choice : defaults.find(call.kind(), size, call.commonBytes(size));
    }

    /** The algorithm that was chosen, or if that would disturb the ranks' order, its nearest kin that does not. */
    private static Algorithm usable(AlgorithmChoice choice, Call call) {
        Algorithm algorithm = choice.algorithm();
        boolean reorders = algorithm == Algorithm.RING
                || algorithm == Algorithm.SEGMENTED_RING
                || algorithm == Algorithm.RECURSIVE_HALVING;
        if (!reorders || call.schedule().isCommutative()) {
            return algorithm;
        }
        return call.kind() == Collective.ALLREDUCE ? Algorithm.RABENSEIFNER : Algorithm.BUTTERFLY;
    }

    @Override
    public String describe(Call call) {
        return "tuned " + usable(Objects.requireNonNull(choose(call)), call).label();
    }

    @Override
    public Plan plan(Call call) {
        AlgorithmChoice choice = choose(call);
        if (choice == null) {
            return Plan.DECLINED;
        }
        Algorithm algorithm = usable(choice, call);
        Lane lane = call.schedule().lane();
        switch (call.kind()) {
            case BARRIER -> Movements.barrier(lane, algorithm);
            case BCAST -> Movements.bcast(lane, call, choice);
            case GATHER -> Movements.gather(lane, call, algorithm);
            case SCATTER -> Movements.scatter(lane, call, algorithm);
            case ALLGATHER, ALLGATHERV -> Movements.allgather(lane, call, algorithm);
            case ALLTOALL, ALLTOALLV -> Movements.alltoall(lane, call, choice);
            case REDUCE -> Reductions.reduce(lane, call, choice);
            case ALLREDUCE -> Reductions.allreduce(lane, call, algorithm, choice.segment());
            case SCAN, EXSCAN -> Reductions.scan(lane, call, algorithm);
            default -> Reductions.reduceScatter(lane, call, algorithm);
        }
        return Plan.COMPLETE;
    }
}
