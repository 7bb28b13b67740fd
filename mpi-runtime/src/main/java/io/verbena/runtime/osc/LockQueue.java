package io.verbena.runtime.osc;

import io.verbena.runtime.comm.CommCore;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.progress.Progress;
import java.util.ArrayList;
import java.util.List;

/**
 * The origins that have asked by message for a lock that is taken. A rank that reaches the memory directly releases
 * its lock without a word, so the queue is polled for as long as anyone is in it.
 */
final class LockQueue implements Poller {
    private final Progress progress;
    private final CommCore comm;
    private final WindowLock lock;
    private final Payload nothing = new Payload();
    private final List<Waiter> waiters = new ArrayList<>();

    private record Waiter(int rank, boolean exclusive) {}

    LockQueue(Progress progress, CommCore comm, WindowLock lock) {
        this.progress = progress;
        this.comm = comm;
        this.lock = lock;
    }

    void request(int rank, boolean exclusive) {
        poll();
        if (!tryGrant(rank, exclusive)) {
            if (waiters.isEmpty()) {
                progress.add(this);
            }
            waiters.add(new Waiter(rank, exclusive));
        }
    }

    @Override
    public int poll() {
        int granted = 0;
        for (int i = 0; i < waiters.size(); ) {
            if (tryGrant(waiters.get(i).rank, waiters.get(i).exclusive)) {
                waiters.remove(i);
                granted++;
            } else {
                i++;
            }
        }
        if (granted > 0 && waiters.isEmpty()) {
            progress.remove(this);
        }
        return granted;
    }

    private boolean tryGrant(int rank, boolean exclusive) {
        if (!lock.tryLock(exclusive)) {
            return false;
        }
        comm.send(RmaProtocol.STREAM, rank, RmaProtocol.GRANT_TAG, nothing, false)
                .release();
        return true;
    }
}
