package io.verbena.runtime.p2p;

import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;

/** A send and a receive as one operation, which has the receive's status. */
final class Exchange extends Operation implements Operation.Listener, Epilogue {
    private final Operation send;
    private final Operation receive;
    private int unfinished = 2;

    private Exchange(Operation send, Operation receive) {
        this.send = send;
        this.receive = receive;
    }

    /** Takes over both. */
    static Operation of(Operation send, Operation receive) {
        Exchange both = new Exchange(send, receive);
        both.setEpilogue(both);
        both.waitsFor(receive);
        send.whenDone(both);
        receive.whenDone(both);
        return both;
    }

    @Override
    public void onDone(Operation half) {
        if (--unfinished > 0) {
            waitsFor(receive.isDone() ? send : receive);
            return;
        }
        setStatus(receive.source(), receive.tag(), receive.bytes());
        complete(send.outcome() == Outcome.OK ? receive.outcome() : send.outcome());
    }

    private void waitsFor(Operation half) {
        Purpose purpose = half.purpose();
        madeFor(purpose.kind(), purpose.context(), purpose.rank(), purpose.tag());
    }

    /** One status could not tell which half had been withdrawn, so the send always goes on. */
    @Override
    public void cancel() {
        if (unfinished > 0 && !receive.isDone()) {
            receive.cancel();
        }
    }

    @Override
    public void run(Operation done) {
        try {
            Requests.deliver(send);
            Requests.deliver(receive);
        } finally {
            send.release();
            receive.release();
        }
    }

    @Override
    public boolean isConfined() {
        Epilogue delivery = receive.epilogue();
        return delivery != null && delivery.isConfined();
    }

    @Override
    public boolean isForAnotherThread() {
        Epilogue delivery = receive.epilogue();
        return delivery != null && delivery.isForAnotherThread();
    }
}
