package io.verbena.runtime.profile;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.report.RankProfile;
import io.verbena.platform.report.RankState;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlObserver;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Counts the messages that pass to another PML. */
final class CountingPml implements Pml {
    private final Pml pml;
    private final Map<Peer, Tally> tallies = new HashMap<>();
    private final long[] sizes = new long[Long.SIZE];

    private static final class Tally {
        long messages;
        long bytes;
    }

    CountingPml(Pml pml) {
        this.pml = pml;
    }

    /** See {@link RankProfile#sizes()}. */
    List<Long> sizes() {
        return Arrays.stream(sizes).boxed().toList();
    }

    List<RankProfile.Flow> flows(int jobSize) {
        List<RankProfile.Flow> flows = new ArrayList<>();
        tallies.forEach((peer, tally) -> flows.add(new RankProfile.Flow(
                peer.id() < jobSize ? peer.id() : RankState.NO_PEER,
                pml.transportTo(peer),
                tally.messages,
                tally.bytes)));
        return flows;
    }

    private void count(Peer to, long bytes) {
        Tally tally = tallies.computeIfAbsent(to, _ -> new Tally());
        tally.messages++;
        tally.bytes += bytes;
        sizes[Long.SIZE - Long.numberOfLeadingZeros(bytes)]++;
    }

    @Override
    public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
        boolean sent = pml.sendNow(to, context, source, tag, data);
        if (sent) {
            count(to, data.size());
        }
        return sent;
    }

    @Override
    public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
        count(to, data.size());
        return pml.send(to, context, source, tag, data, synchronous);
    }

    @Override
    public boolean tellsOfLostBuffers() {
        return pml.tellsOfLostBuffers();
    }

    @Override
    public boolean cancelsSends() {
        return pml.cancelsSends();
    }

    @Override
    public int maxTag() {
        return pml.maxTag();
    }

    @Override
    public Operation receive(int context, int source, int tag, Payload into) {
        return pml.receive(context, source, tag, into);
    }

    @Override
    public @Nullable Envelope probe(int context, int source, int tag) {
        return pml.probe(context, source, tag);
    }

    @Override
    public @Nullable Envelope claim(int context, int source, int tag) {
        return pml.claim(context, source, tag);
    }

    @Override
    public Operation receiveClaimed(Envelope message, Payload into) {
        return pml.receiveClaimed(message, into);
    }

    @Override
    public void failPeer(Peer peer) {
        pml.failPeer(peer);
    }

    @Override
    public void failReceives(int context, int source, Outcome outcome) {
        pml.failReceives(context, source, outcome);
    }

    @Override
    public void failReceivesNaming(int context, int source, Outcome outcome) {
        pml.failReceivesNaming(context, source, outcome);
    }

    @Override
    public boolean listUnmatched(ObjIntConsumer<Envelope> each) {
        return pml.listUnmatched(each);
    }

    @Override
    public void observe(@Nullable PmlObserver observer) {
        pml.observe(observer);
    }

    @Override
    public String transportTo(Peer peer) {
        return pml.transportTo(peer);
    }

    @Override
    public boolean takesGpuMemory() {
        return pml.takesGpuMemory();
    }

    @Override
    public String oscComponent() {
        return pml.oscComponent();
    }

    @Override
    public @Nullable Exposure expose(Memory memory, long offset, long length) {
        return pml.expose(memory, offset, length);
    }

    @Override
    public void prepareForOtherJobs(boolean onOtherMachines) {
        pml.prepareForOtherJobs(onOtherMachines);
    }

    @Override
    public String describeTransports() {
        return pml.describeTransports();
    }

    @Override
    public void expectDisconnects() {
        pml.expectDisconnects();
    }

    @Override
    public boolean isFlushed() {
        return pml.isFlushed();
    }

    @Override
    public void close() {
        pml.close();
    }
}
