package io.verbena.runtime.object;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.EagerSends;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.Requests;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives {@link SerialBuffer}s on one communicator. Call with the progress token held.
 *
 * <p>A header travels as the application's message, and so is matched, ordered, probed and cancelled like any other. It
 * has one byte for each element after its {@link #HEADER}, so that a probe can count them. It tells the length and the tag of
 * the body, which follows on a stream of its own.
 */
public final class ObjectMessages {
    /** The bytes of a header with no elements. */
    public static final int HEADER = 3 * Integer.BYTES;

    private static final int MAGIC = 0x4f424a31;

    private final CommCore comm;
    private final PointToPoint messages;
    private final Requests requests;
    private final EagerSends eagerSends;
    private final ObjectCodec codec;
    private final Payload payload = new Payload();
    private int lastBodyTag;

    public ObjectMessages(
            CommCore comm, PointToPoint messages, Requests requests, EagerSends eagerSends, ObjectCodec codec) {
        this.comm = comm;
        this.messages = messages;
        this.requests = requests;
        this.eagerSends = eagerSends;
        this.codec = codec;
    }

    /**
     * Starts a send, after which the buffer is free. If that cannot be serialised, both this call and the receive fail.
     *
     * @return null if the application need not wait
     */
    public @Nullable Operation startSend(SendMode mode, SerialBuffer buffer, int to, int tag) {
        messages.checkSend(null, 0, TypeMap.BYTE, to, tag);
        byte[] header = header(buffer.count());
        if (to == CommCore.PROC_NULL) {
            return null;
        }
        ObjectCodec.Body body = codec.encode(buffer);
        lastBodyTag = lastBodyTag % comm.instance().pml().maxTag() + 1;
        ByteBuffer.wrap(header).putInt(MAGIC).putInt(lastBodyTag).putInt(body.bytes().length);
        Send send = new Send(to, lastBodyTag, body.bytes());
        send.madeFor(Purpose.Kind.SEND, comm.context(CommCore.POINT_TO_POINT), to, tag);
        send.begin(messages.startSend(
                mode == SendMode.SYNCHRONOUS ? mode : SendMode.STANDARD,
                header,
                header.length,
                TypeMap.BYTE,
                to,
                tag,
                false));
        if (body.failure() != null || mode == SendMode.BUFFERED) {
            send.release();
            body.check();
            return null;
        }
        return mode == SendMode.SYNCHRONOUS ? send : eagerSends.detach(send, body.bytes().length);
    }

    /** Posts a receive. The objects are made when it is concluded; its bytes are those of the header. */
    public Operation startReceive(SerialBuffer buffer, int from, int tag) {
        byte[] header = header(buffer.count());
        Operation first = messages.startReceive(header, header.length, TypeMap.BYTE, from, tag, false);
        if (from == CommCore.PROC_NULL) {
            return first;
        }
        Receive receive = new Receive(buffer, header);
        receive.madeFor(Purpose.Kind.RECEIVE, comm.context(CommCore.POINT_TO_POINT), from, tag);
        receive.setEpilogue(receive);
        receive.begin(first);
        return receive;
    }

    private static byte[] header(int count) {
        return new byte[Math.addExact(HEADER, count)];
    }

    private Payload payloadOf(byte[] bytes) {
        return payload.setBytes(Objects.requireNonNull(Memory.ofArray(bytes)), 0, bytes.length);
    }

    /** A header's operation, and then a body's. */
    private abstract class Transfer extends Operation implements Operation.Listener {
        private @Nullable Operation header;

        /** Returns the body's operation, or null if none follows. */
        abstract @Nullable Operation startBody(Operation doneHeader);

        final void begin(@Nullable Operation first) {
            header = first == null ? requests.completed : first;
            follow(header);
        }

        private void follow(Operation part) {
            part.whenDone(this);
            part.release();
        }

        @Override
        public final void onDone(Operation part) {
            Operation body = null;
            if (header != null) {
                header = null;
                setStatus(part.source(), part.tag(), part.bytes());
                body = startBody(part);
                payload.clear();
            }
            if (body != null) {
                follow(body);
            } else {
                complete(part.outcome() == Outcome.TRUNCATED ? Outcome.OK : part.outcome());
            }
        }

        @Override
        public final void cancel() {
            if (header != null) {
                header.cancel();
            }
        }

        @Override
        public final boolean isCancellable() {
            return header == null || header.isCancellable();
        }
    }

    private final class Send extends Transfer {
        private final int to;
        private final int bodyTag;
        private final byte[] body;

        Send(int to, int bodyTag, byte[] body) {
            this.to = to;
            this.bodyTag = bodyTag;
            this.body = body;
        }

        @Override
        @Nullable
        Operation startBody(Operation doneHeader) {
            return doneHeader.outcome() != Outcome.OK
                    ? null
                    : comm.send(CommCore.OBJECTS, to, bodyTag, payloadOf(body), false);
        }
    }

    private final class Receive extends Transfer implements Epilogue {
        private final SerialBuffer buffer;
        private final byte[] header;
        private byte @Nullable [] body;
        private @Nullable MpiError failure;

        Receive(SerialBuffer buffer, byte[] header) {
            this.buffer = buffer;
            this.header = header;
        }

        @Override
        @Nullable
        Operation startBody(Operation doneHeader) {
            boolean truncated = doneHeader.outcome() == Outcome.TRUNCATED;
            if (truncated) {
                failure = new MpiError(
                        ErrorClass.TRUNCATE,
                        "the message from rank " + source() + " with tag " + tag() + " has more than the "
                                + buffer.count() + " elements that the receive asked for");
            } else if (doneHeader.outcome() != Outcome.OK) {
                return null;
            }
            ByteBuffer fields = ByteBuffer.wrap(header);
            if (bytes() < HEADER || fields.getInt() != MAGIC) {
                failure = truncated ? failure : ObjectCodec.notObjects();
                return null;
            }
            int bodyTag = fields.getInt();
            // A body that is not wanted is still taken, since its sender may be waiting.
            return comm.receive(
                    CommCore.OBJECTS,
                    source(),
                    bodyTag,
                    payloadOf(truncated ? new byte[0] : allocate(fields.getInt())));
        }

        private byte[] allocate(int length) {
            try {
                body = new byte[length];
                return body;
            } catch (OutOfMemoryError | NegativeArraySizeException e) {
                failure = new MpiError(
                        ErrorClass.NO_MEM, "the heap has no room for a message of " + length + " bytes; raise -Xmx", e);
                return new byte[0];
            }
        }

        @Override
        public void run(Operation done) {
            if (failure != null) {
                throw failure;
            }
            if (body != null && outcome() == Outcome.OK) {
                codec.decode(body, 0, body.length, buffer);
            }
        }
    }
}
