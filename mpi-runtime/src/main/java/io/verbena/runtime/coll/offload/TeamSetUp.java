package io.verbena.runtime.coll.offload;

import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.spi.coll.OffloadTeam;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Makes a communicator's team, as the first steps of the call that needs it, and frees it.
 *
 * <p>The members need an id that none of them is using. UCC's own way to find one mixes up teams that are made at the same
 * time. So all draw the same candidate, each claims it if it can, and they draw again unless all could.
 */
final class TeamSetUp extends Operation implements OffloadDriver.Task {
    private static final int MOST_DRAWS = 16;

    private final OffloadDriver driver;
    private final CollGroup group;
    private final Random candidates;
    private final byte[] claimed;
    private int draws;

    /** The id that this rank holds, or 0. */
    private int id;

    private @Nullable OffloadTeam team;
    private boolean awaited = true;
    private boolean ready;
    private boolean closing;

    /** The team's calls that the library has not given back. */
    private int users;

    TeamSetUp(OffloadDriver driver, CollGroup group) {
        this.driver = driver;
        this.group = group;
        candidates = new Random((long) group.peer(0).rank() << Integer.SIZE | group.context(0));
        claimed = new byte[group.size()];
    }

    /** Writes the next round's steps, or returns false if there is none. */
    boolean plan(Schedule schedule) {
        if (team != null) {
            return false;
        }
        if (draws > 0 && JobAllgather.firstRefusal(claimed) < 0) {
            create();
            schedule.lane().include(this);
            driver.watch(this, 0);
            return true;
        }
        releaseId();
        if (draws == MOST_DRAWS) {
            return false;
        }
        draws++;
        int candidate = 1 + candidates.nextInt(OffloadTeam.MAX_ID);
        id = driver.teams.putIfAbsent(candidate, this) == null ? candidate : 0;
        claimed[group.rank()] = (byte) (id == 0 ? 0 : 1);
        JobAllgather.plan(schedule, claimed);
        return true;
    }

    private void create() {
        int[] members = new int[group.size()];
        for (int rank = 0; rank < members.length; rank++) {
            members[rank] = group.peer(rank).rank();
        }
        team = driver.library.createTeam(id, members, group.rank());
        if (group.rank() == 0) {
            driver.log.log(OffloadDriver.LOG_TEAMS, "made team " + id + " of " + members.length + " ranks");
        }
    }

    /** Once the rounds are over: null, on every member, if no id could be found. */
    @Nullable
    OffloadTeam team() {
        return team;
    }

    @Override
    public boolean advance(boolean thorough) {
        ready = Objects.requireNonNull(team).isReady();
        if (ready) {
            cancel();
            countUser(0);
        }
        return ready;
    }

    /** Ends the wait. The library goes on with making the team. */
    @Override
    public void cancel() {
        if (awaited) {
            awaited = false;
            complete(Outcome.OK);
        }
    }

    /** Counts a call in, with 1, or out, with -1. */
    void countUser(int change) {
        users += change;
        if (closing && users == 0 && (team == null || ready)) {
            if (team != null) {
                team.close();
                team = null;
            }
            releaseId();
        }
    }

    /** Frees the team and its id, as soon as the library has done with them. */
    void close() {
        closing = true;
        countUser(0);
    }

    private void releaseId() {
        driver.teams.remove(id);
        id = 0;
    }
}
