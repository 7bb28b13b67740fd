package io.verbena.pml.ucx;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.ProcFs;

/**
 * The limit on locked memory, against what UCX's own buffers take on an RDMA device. UCX does not check: a worker that
 * cannot register them tries again for ever.
 *
 * @param limit in bytes; {@link Long#MAX_VALUE} for none
 * @param need the bytes of one worker
 */
record UcxMemlock(long limit, long need) {
    static final String FIX =
            "Raise the limit where the ranks start: \"* - memlock unlimited\" in /etc/security/limits.conf for ssh, or"
                    + " LimitMEMLOCK=infinity in slurmd's systemd unit. Or do without RDMA: -x UCX_TLS=^ib, or --mca pml ob1.";

    static UcxMemlock ofThisProcess(Settings settings) {
        return new UcxMemlock(ProcFs.lockableMemory(ProcFs.ROOT), settings.get(UcxParams.MIN_MEMLOCK));
    }

    boolean isLimited() {
        return limit != Long.MAX_VALUE;
    }

    /** Throws unless there is room for so many workers. */
    void check(int workers) {
        if (limit < workers * need) {
            throw new VerbenaException(
                    "UCX needs to lock " + ((workers * need) >> 10) + " KiB of memory in each rank ("
                            + UcxParams.MIN_MEMLOCK + "), but the limit on locked memory (memlock, ulimit -l) is "
                            + (limit >> 10) + " KiB.",
                    FIX);
        }
    }

    /** What to keep from users' buffers. The pools of both workers grow unseen, and cannot have the cache make room. */
    long reserve() {
        return isLimited() ? Math.max(limit / 8 * 3, 2 * need) : 0;
    }
}
