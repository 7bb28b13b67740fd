package io.verbena.spi.job;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.wireup.WireUp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every process that this one knows. It grows as other jobs join. Use with the progress token held. */
public final class PeerTable {
    static final String CARD_KEY = "card";

    private final WireUp wireUp;
    private final HostMap hosts;
    private final List<Job> jobs = new ArrayList<>();
    private final Job ownJob;
    private final Peer self;
    private @Nullable Peer[] peers = {};

    PeerTable(WireUp wireUp, HostMap hosts, long jobId, byte[] secret, BusinessCard ownCard) {
        this.wireUp = wireUp;
        this.hosts = hosts;
        ownJob = addJob(jobId, secret, wireUp.size());
        ownJob.countUser(1);
        self = create(wireUp.rank());
        self.learn(ownCard);
    }

    public Peer self() {
        return self;
    }

    public Job ownJob() {
        return ownJob;
    }

    public HostMap hosts() {
        return hosts;
    }

    /** The peer with this {@link Peer#id()}. */
    @Inline
    public Peer get(int id) {
        Peer peer = peers[id];
        return peer != null ? peer : create(id);
    }

    /** The peer that a name off the wire stands for, or null if there is none. */
    public @Nullable Peer find(long jobId, int rank) {
        Job job = findJob(jobId);
        return job == null || rank < 0 || rank >= job.size() ? null : get(job.peerId(rank));
    }

    /** Makes room for a job's ranks, unless it is known. Each needs {@link Peer#learn} before it is talked to. */
    public Job addJob(long id, byte[] secret, int size) {
        Job job = findJob(id);
        if (job == null) {
            job = new Job(id, secret, size, peers.length);
            jobs.add(job);
            peers = Arrays.copyOf(peers, peers.length + size);
        }
        return job;
    }

    private @Nullable Job findJob(long id) {
        for (Job job : jobs) {
            if (job.id() == id) {
                return job;
            }
        }
        return null;
    }

    @Cold
    private Peer create(int id) {
        int index = jobs.size() - 1;
        while (jobs.get(index).peerId(0) > id) {
            index--;
        }
        Job job = jobs.get(index);
        Peer peer = new Peer(this, job, id - job.peerId(0));
        peers[id] = peer;
        return peer;
    }

    boolean isOwn(Job job) {
        return job.id() == ownJob.id();
    }

    BusinessCard fetchCard(Peer peer) {
        if (!isOwn(peer.job())) {
            throw new IllegalStateException("rank " + peer.rank() + " of another job was never introduced");
        }
        return BusinessCard.decode(wireUp.get(peer.rank(), CARD_KEY));
    }
}
