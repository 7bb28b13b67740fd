package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lane's work request, from when the lane posts it until the device has reported it or a later one. */
final class XrcRequest {
    enum Verb {
        SEND,
        WRITE,
        READ,
        FETCH_AND_ADD,
        COMPARE_AND_SWAP
    }

    long id;
    private @Nullable XrcLane lane;
    private Verb verb = Verb.SEND;
    private long address;
    private int length;
    private int localKey;
    private int flags;
    private long remoteAddress;
    private int remoteKey;
    private long operand;
    private long replacement;

    XrcRequest set(XrcLane lane, Verb verb, long id, long address, int length, int localKey, int flags) {
        this.lane = lane;
        this.verb = verb;
        this.id = id;
        this.address = address;
        this.length = length;
        this.localKey = localKey;
        this.flags = flags;
        return this;
    }

    void aim(long remoteAddress, int remoteKey, long operand, long replacement) {
        this.remoteAddress = remoteAddress;
        this.remoteKey = remoteKey;
        this.operand = operand;
        this.replacement = replacement;
    }

    XrcLane lane() {
        return Objects.requireNonNull(lane);
    }

    boolean isSignalled() {
        return (flags & WorkQueue.SIGNALED) != 0;
    }

    void post(XrcDomain.Initiator initiator, long position, boolean signal) {
        int all = flags | (signal ? WorkQueue.SIGNALED : 0);
        initiator.aimAtQueue(lane().remoteQueue);
        switch (verb) {
            case SEND -> initiator.send(position, address, length, localKey, all);
            case WRITE -> initiator.write(position, address, length, localKey, remoteAddress, remoteKey, all);
            case READ -> initiator.read(position, address, length, localKey, remoteAddress, remoteKey);
            case FETCH_AND_ADD -> initiator.fetchAndAdd(position, address, localKey, remoteAddress, remoteKey, operand);
            case COMPARE_AND_SWAP ->
                initiator.compareAndSwap(position, address, localKey, remoteAddress, remoteKey, operand, replacement);
        }
    }
}
