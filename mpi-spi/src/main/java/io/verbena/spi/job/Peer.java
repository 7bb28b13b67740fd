package io.verbena.spi.job;

import org.jspecify.annotations.Nullable;

/** A process that this one can talk to, itself included. There is one object for each, made on first use. */
public final class Peer {
    private final PeerTable table;
    private final Job job;
    private final int rank;
    private @Nullable BusinessCard card;
    private @Nullable Object pmlState;

    Peer(PeerTable table, Job job, int rank) {
        this.table = table;
        this.job = job;
        this.rank = rank;
    }

    public Job job() {
        return job;
    }

    /** Its rank in its own job's {@code COMM_WORLD}. */
    public int rank() {
        return rank;
    }

    /** Its place in this process's {@link PeerTable}: small and dense. In our own job it equals the rank. */
    public int id() {
        return job.peerId(rank);
    }

    public boolean isSelf() {
        return id() == table.self().id();
    }

    /** Whether it was spawned or connected to, and so is not in this process's {@code COMM_WORLD}. */
    public boolean isOfOtherJob() {
        return !table.isOwn(job);
    }

    /** Whether it counts as being on this host, and so may share memory with us. */
    public boolean isLocal() {
        return table.isOwn(job) ? table.hosts().isLocal(rank) : isOnThisMachine();
    }

    /** Whether loopback reaches it. Differs from {@link #isLocal()} only where one machine poses as several hosts. */
    public boolean isOnThisMachine() {
        return table.isOwn(job)
                ? table.hosts().isOnLoopback(rank)
                : card().host().equals(table.self().card().host());
    }

    /** Whether it is of another job, and in no communicator that this process has been part of. */
    public boolean isStranger() {
        return card == null && isOfOtherJob();
    }

    /** How to reach it. The first call may ask the launcher, and is valid only after start-up's exchange. */
    public BusinessCard card() {
        if (card == null) {
            card = table.fetchCard(this);
        }
        return card;
    }

    /** Sets or renews the card, for a peer that the launcher does not know or that has opened more transports. */
    public void learn(BusinessCard card) {
        this.card = card;
    }

    /** What the PML keeps for this peer. */
    public @Nullable Object pmlState() {
        return pmlState;
    }

    public void setPmlState(Object state) {
        pmlState = state;
    }

    /** For messages: "rank 3 on host n1". */
    @Override
    public String toString() {
        return "rank " + rank + (table.isOwn(job) ? "" : " of job " + Long.toHexString(job.id())) + " on host "
                + card().host();
    }
}
