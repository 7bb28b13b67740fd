package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.connect.PathResolver;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection's share of two XRC connections: from this rank to the peer's host, and from the peer to ours.
 *
 * <p>An initiator has one target, which any rank of the far host may make. Each that is asked makes one, the initiator takes
 * the first that it hears of, and the other ranks open that one instead of their own.
 *
 * <pre>
 * numbers: our initiator, its target or 0, the target that we hold for the peer's or 0, our shared queues ...
 * </pre>
 */
final class XrcWiring implements Wiring {
    private static final int INITIATOR = 0;
    private static final int TARGET = 1;
    private static final int HELD = 2;
    private static final int QUEUES = 3;

    private final XrcDevice device;
    private final XrcSender sender;
    private final PortPair portPair;
    private final List<XrcLane> lanes = new ArrayList<>();

    private XrcDomain.@Nullable Target held;
    private boolean made;
    private boolean answered;
    private boolean joined;

    XrcWiring(XrcDevice device, XrcSender sender, PortPair portPair) {
        this.device = device;
        this.sender = sender;
        this.portPair = portPair;
        for (int queue = 0; queue < device.sharedQueueNumbers.size(); queue++) {
            lanes.add(new XrcLane(this, sender, device.nextLaneNumber()));
        }
        sender.addUser(this);
    }

    @Override
    public List<XrcLane> workQueues() {
        return lanes;
    }

    @Override
    public int maxInline() {
        return sender.maxInline;
    }

    @Override
    public List<Integer> numbers() {
        List<Integer> numbers = new ArrayList<>(List.of(sender.initiator.number(), sender.target(), heldNumber()));
        numbers.addAll(device.sharedQueueNumbers);
        return numbers;
    }

    private int heldNumber() {
        return held == null ? 0 : held.number();
    }

    @Override
    public boolean join(List<Integer> theirs) {
        answered = true;
        int target = theirs.get(TARGET);
        if (held == null || (target != 0 && target != heldNumber())) {
            release();
            hold(theirs.get(INITIATOR), target);
        }
        if (sender.target() == 0 && theirs.get(HELD) != 0) {
            sender.connect(theirs.get(HELD), portPair);
        }
        for (int queue = 0; queue < lanes.size(); queue++) {
            lanes.get(queue).remoteQueue = theirs.get(QUEUES + queue);
        }
        joined = target != 0 && sender.target() != 0 && theirs.get(HELD) == sender.target();
        return joined;
    }

    private void hold(int initiator, int target) {
        if (target != 0) {
            held = device.domain.openTarget(target);
        } else {
            PathResolver resolver = device.resolver;
            try {
                held = device.domain.createTarget(
                        portPair.local().pkeyIndex(),
                        resolver.route(portPair),
                        initiator,
                        resolver.firstPacket(portPair),
                        resolver.reliability(portPair, 0));
            } catch (VerbsException e) {
                throw device.factory.explain(e);
            }
            made = true;
            device.factory.countMade();
        }
        device.byTarget.put(heldNumber(), this);
    }

    private void release() {
        if (held != null) {
            if (device.byTarget.get(held.number()) == this) {
                device.byTarget.remove(held.number());
            }
            held.close();
            held = null;
        }
        if (made) {
            device.factory.countClosed();
            made = false;
        }
    }

    /** Has the transport give this connection up, as if work had failed on it. */
    void reportFailure(int status) {
        device.report(Long.MIN_VALUE, status, lanes.getFirst(), 0);
    }

    /**
     * No single connection can be stopped, so the others that share its queue pairs fail too, and are made anew. We stop the
     * target only once joined, by when the peer has had our answer, and so will stop the initiator that has lost it.
     */
    void halt() {
        if (joined && held != null) {
            held.halt();
        }
        if (answered) {
            sender.halt();
        }
        joined = false;
    }

    @Override
    public void close() {
        release();
        sender.removeUser(this);
    }
}
