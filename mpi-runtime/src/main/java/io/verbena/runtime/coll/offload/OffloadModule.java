package io.verbena.runtime.coll.offload;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.coll.OffloadArguments;
import io.verbena.spi.coll.OffloadTeam;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Offers one communicator's calls to the library. */
final class OffloadModule implements CollModule {
    final CollGroup group;

    /** The calls that have been prepared but not posted, oldest first. */
    final ArrayDeque<OffloadedCall> unposted = new ArrayDeque<>(1);

    private final OffloadDriver driver;
    private final OffloadArguments arguments = new OffloadArguments();
    private @Nullable TeamSetUp setUp;

    OffloadModule(OffloadDriver driver, CollGroup group) {
        this.driver = driver;
        this.group = group;
    }

    @Override
    public Plan plan(Call call) {
        OffloadArguments.Kind kind = driver.kinds.of(call);
        if (kind == null || !Eligibility.describe(call, kind, group.size(), arguments)) {
            return Plan.DECLINED;
        }
        // Even where the library declines, since it may count the calls that it is asked about.
        call.schedule().planOnlyOnce();
        try {
            return offer(call);
        } catch (VerbenaException e) {
            throw driver.context.fail(e);
        }
    }

    private Plan offer(Call call) {
        setUp = setUp == null ? new TeamSetUp(driver, group) : setUp;
        if (setUp.plan(call.schedule())) {
            return Plan.PARTIAL;
        }
        OffloadTeam team = setUp.team();
        if (team != null && driver.newCall().start(this, setUp, team, call, arguments)) {
            return Plan.COMPLETE;
        }
        if (group.rank() == 0 && driver.log.enabled(OffloadDriver.LOG_CALLS)) {
            driver.log.log(
                    OffloadDriver.LOG_CALLS,
                    (team == null ? "no team id is free for " : "UCC declines ")
                            + call.kind().label() + " of " + call.commonBytes(group.size()) + " bytes on "
                            + group.size() + " ranks");
        }
        return Plan.DECLINED;
    }

    @Override
    public String describe(Call call) {
        return "ucc";
    }

    @Override
    public void close() {
        try {
            if (setUp != null) {
                setUp.close();
            }
        } catch (VerbenaException e) {
            throw driver.context.fail(e);
        }
    }
}
