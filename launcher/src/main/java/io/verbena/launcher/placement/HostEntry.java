package io.verbena.launcher.placement;

import org.jspecify.annotations.Nullable;

/**
 * A host that a job may use.
 *
 * @param name its name, unique in the job and safe as an argument of ssh or srun
 * @param user the account to log in as, or null for the default
 * @param port the ssh port, or 0 for the default
 * @param slots how many ranks it takes without being oversubscribed, or {@link #DETECT}
 * @param maxSlots how many it takes at the very most, or {@link #UNLIMITED}
 * @param local whether it is the host that mpirun runs on
 */
public record HostEntry(String name, @Nullable String user, int port, int slots, int maxSlots, boolean local) {
    /** As {@code slots}: one for each of the host's cores. */
    public static final int DETECT = -1;

    /** As {@code maxSlots}: no cap. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    HostEntry withSlots(int count) {
        return new HostEntry(name, user, port, count, maxSlots, local);
    }

    /** This entry under the name that another list has for its host. */
    HostEntry named(HostEntry listed) {
        return new HostEntry(listed.name, user, port, slots, maxSlots, listed.local);
    }

    /** This entry with the lower cap of two mentions, and with the other's login if it has none. */
    HostEntry cappedBy(HostEntry other) {
        return new HostEntry(
                name,
                user != null ? user : other.user,
                port != 0 ? port : other.port,
                slots,
                Math.min(maxSlots, other.maxSlots),
                local);
    }

    /** This host with more slots, as when a list names it again. */
    HostEntry plusSlots(int more) {
        return withSlots(slots == DETECT || more == DETECT ? DETECT : Math.min(slots + more, JobLimits.RANKS));
    }
}
