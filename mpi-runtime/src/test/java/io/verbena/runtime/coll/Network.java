package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Messages between the ranks of a {@link Simulation}. It takes every freedom that a PML has: a message may be copied at
 * once or only when it is matched, and arrives when the dice say so.
 */
final class Network {
    private final Random random;
    private final Map<Stream, ArrayDeque<Message>> sends = new HashMap<>();
    private final Map<Stream, ArrayDeque<Message>> receives = new HashMap<>();
    private final List<Runnable> matched = new ArrayList<>();

    /** Bytes sent, by sender and receiver. */
    final long[][] traffic;

    private record Stream(int to, int context, int source, int tag) {}

    private record Unmatched(int source, int tag, long bytes) implements Envelope {}

    Network(int size, Random random) {
        this.random = random;
        traffic = new long[size][size];
    }

    /** Delivers some matched messages, and returns whether there were any. */
    boolean deliver() {
        boolean any = !matched.isEmpty();
        for (int left = (matched.size() + 1) / 2; left > 0; left--) {
            Collections.swap(matched, random.nextInt(matched.size()), matched.size() - 1);
            matched.removeLast().run();
        }
        return any;
    }

    boolean isQuiet() {
        return sends.isEmpty() && receives.isEmpty() && matched.isEmpty();
    }

    private Message post(Map<Stream, ArrayDeque<Message>> side, Stream stream, Payload data) {
        Message message = new Message(data);
        side.computeIfAbsent(stream, _ -> new ArrayDeque<>()).add(message);
        if (sends.containsKey(stream) && receives.containsKey(stream)) {
            Message send = takeFirst(sends, stream);
            Message receive = takeFirst(receives, stream);
            matched.add(() -> receive.takeFrom(send, stream));
        }
        return message;
    }

    private static Message takeFirst(Map<Stream, ArrayDeque<Message>> side, Stream stream) {
        ArrayDeque<Message> waiting = Objects.requireNonNull(side.get(stream));
        if (waiting.size() == 1) {
            side.remove(stream);
        }
        return waiting.removeFirst();
    }

    private static byte[] contents(Payload data) {
        byte[] bytes = new byte[(int) data.size()];
        data.pack(0, MemorySegment.ofArray(bytes), 0, bytes.length);
        return bytes;
    }

    private static final class Message extends Operation {
        private final Payload data = new Payload();
        private final byte[] whenPosted;

        Message(Payload given) {
            data.set(given);
            whenPosted = contents(given);
        }

        void takeFrom(Message send, Stream stream) {
            if (!Arrays.equals(contents(send.data), send.whenPosted) || !Arrays.equals(contents(data), whenPosted)) {
                throw new AssertionError("a buffer changed under a message of " + stream);
            }
            long bytes = Math.min(data.size(), send.data.size());
            data.unpack(0, Memory.of(MemorySegment.ofArray(send.whenPosted)), 0, bytes);
            setStatus(stream.source, stream.tag, bytes);
            complete(send.data.size() > bytes ? Outcome.TRUNCATED : Outcome.OK);
            send.complete(Outcome.OK);
        }
    }

    /** One rank's end. */
    final class Port implements Pml {
        private final int rank;

        Port(int rank) {
            this.rank = rank;
        }

        @Override
        public void failPeer(Peer peer) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void failReceives(int context, int source, Outcome outcome) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int maxTag() {
            return Short.MAX_VALUE;
        }

        @Override
        public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
            if (random.nextBoolean()) {
                return false;
            }
            Memory copy = Memory.of(MemorySegment.ofArray(contents(data)));
            send(to, context, source, tag, new Payload().setBytes(copy, 0, copy.size()), false)
                    .release();
            return true;
        }

        @Override
        public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
            traffic[rank][to.rank()] += data.size();
            return post(sends, new Stream(to.rank(), context, source, Objects.checkIndex(tag, maxTag())), data);
        }

        @Override
        public Operation receive(int context, int source, int tag, Payload into) {
            return post(receives, new Stream(rank, context, source, tag), into);
        }

        @Override
        public Envelope probe(int context, int source, int tag) {
            return sends.entrySet().stream()
                    .filter(entry ->
                            entry.getKey().to() == rank && entry.getKey().context() == context)
                    .<Envelope>map(entry -> new Unmatched(
                            entry.getKey().source(),
                            entry.getKey().tag(),
                            entry.getValue().getFirst().data.size()))
                    .filter(next -> (source == ANY || next.source() == source) && (tag == ANY || next.tag() == tag))
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public Envelope claim(int context, int source, int tag) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Operation receiveClaimed(Envelope message, Payload into) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void prepareForOtherJobs(boolean onOtherMachines) {}

        @Override
        public String describeTransports() {
            return "simulated";
        }

        @Override
        public void expectDisconnects() {}

        @Override
        public boolean isFlushed() {
            return isQuiet();
        }

        @Override
        public void close() {}
    }
}
