package io.verbena.launcher.report;

/** A rank of one of mpirun's jobs, the first of which has the number 1. */
public record RankId(int job, int rank) implements Comparable<RankId> {
    @Override
    public int compareTo(RankId other) {
        return job != other.job ? Integer.compare(job, other.job) : Integer.compare(rank, other.rank);
    }
}
