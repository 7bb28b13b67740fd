package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * The one queue pair by which this rank reaches all the ranks of a host. Their lanes together may post more than it holds,
 * so requests wait here for their turn. When it fails, every connection that uses it does.
 */
final class XrcSender {
    private static final int DEPTH = 512;
    private static final long SEND_ID = Long.MIN_VALUE;

    /** A port of a host, and the domain of the ranks behind it. */
    record Destination(AddressVector route, long domain) {}

    final XrcDomain.Initiator initiator;
    final int maxInline;
    private final XrcDevice device;
    private final Destination destination;
    private final CompletionQueue completions;
    private final int depth;
    private final List<XrcWiring> users = new ArrayList<>();
    private int target;
    private boolean halted;

    /** Circular. Requests are added, posted and retired in one order. */
    private XrcRequest[] requests = {new XrcRequest()};

    private long added;
    private long posted;
    private long signalled;
    private long retired;

    XrcSender(XrcDevice device, Destination destination, LocalPort port) {
        this.device = device;
        this.destination = destination;
        depth = Math.min(DEPTH, port.device().info().maxQueueDepth());
        completions = device.completionQueues.reserve(depth);
        try {
            initiator = device.factory.create(device.domain::createInitiator, port, completions, null, depth, 0);
        } catch (VerbsException e) {
            device.completionQueues.release(completions, depth);
            throw e;
        }
        maxInline = device.factory.maxInline();
        device.senders.put(destination, this);
        device.byInitiator.put(initiator.number(), this);
    }

    /** The queue pair that it is connected to, or 0. */
    int target() {
        return target;
    }

    void connect(int number, PortPair portPair) {
        if (!halted) {
            initiator.connect(
                    destination.route,
                    number,
                    device.resolver.firstPacket(portPair),
                    device.resolver.reliability(portPair, 0));
            target = number;
        }
    }

    void addUser(XrcWiring user) {
        users.add(user);
    }

    void removeUser(XrcWiring user) {
        users.remove(user);
        if (users.isEmpty()) {
            device.senders.remove(destination, this);
            device.byInitiator.remove(initiator.number());
            initiator.close();
            device.factory.countClosed();
            device.completionQueues.release(completions, depth);
        }
    }

    /** The request to fill in before {@link #submit()}. */
    XrcRequest next() {
        if (added - retired == requests.length) {
            XrcRequest[] larger = new XrcRequest[2 * requests.length];
            for (long position = retired; position < retired + larger.length; position++) {
                larger[(int) position & (larger.length - 1)] = position < added ? at(position) : new XrcRequest();
            }
            requests = larger;
        }
        return at(added);
    }

    void submit() {
        added++;
        postWaiting();
    }

    private void postWaiting() {
        try {
            while (posted < added && posted - retired < depth && !halted) {
                XrcRequest request = at(posted);
                long id = SEND_ID | posted++;
                // Each lane asks for few completions, so together they could fill the queue with none.
                boolean signal = request.isSignalled() || 2 * (posted - signalled) >= depth;
                signalled = signal ? posted : signalled;
                request.post(initiator, id, signal);
            }
        } catch (VerbsException refused) {
            halt();
        }
    }

    void onCompletion(long id, int status) {
        if (halted) {
            return;
        }
        long position = id & ~SEND_ID;
        XrcRequest request = at(position);
        if (status != CompletionQueue.SUCCESS) {
            device.report(request.id, status, request.lane(), 0);
            halt();
            return;
        }
        retired = position + 1;
        if (request.isSignalled()) {
            device.report(request.id, status, request.lane(), 0);
        }
        postWaiting();
    }

    void halt() {
        if (!halted) {
            halted = true;
            initiator.halt();
            device.senders.remove(destination, this);
            for (XrcWiring user : users) {
                user.reportFailure(CompletionStatus.IBV_WC_WR_FLUSH_ERR.code());
            }
        }
    }

    private XrcRequest at(long position) {
        return requests[(int) position & (requests.length - 1)];
    }
}
