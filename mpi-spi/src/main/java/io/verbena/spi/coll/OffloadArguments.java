package io.verbena.spi.coll;

/** One call of an {@link OffloadTeam}. Mutable, so that a call allocates nothing. */
public final class OffloadArguments {
    /** As {@link #source}, says that this rank's contribution lies where its result belongs. */
    public static final long IN_PLACE = 0;

    /** The collectives. */
    public enum Kind {
        BARRIER,
        BCAST,
        REDUCE,
        ALLREDUCE,
        ALLGATHER,
        ALLTOALL,
        REDUCE_SCATTER,
        REDUCE_SCATTER_BLOCK
    }

    /** Java's primitives. A call that does not reduce moves bytes. */
    public enum Element {
        BYTE,
        CHAR,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE
    }

    /** As in MPI. */
    public enum Operator {
        SUM,
        PROD,
        MAX,
        MIN,
        LAND,
        LOR,
        LXOR,
        BAND,
        BOR,
        BXOR
    }

    public Kind kind = Kind.BARRIER;
    public Element element = Element.BYTE;
    public Operator operator = Operator.SUM;
    public int root;

    /** The address of this rank's contribution, aligned for its elements. In a broadcast only the root has one. */
    public long source;

    /** The elements of the whole contribution. */
    public long sourceCount;

    /** The address of this rank's result, or 0 if it gets none. */
    public long target;

    /** The elements of the whole result. */
    public long targetCount;

    /** For {@link Kind#REDUCE_SCATTER}, the address of a {@code long} for each member: the elements that it gets. */
    public long counts;

    /** Describes a barrier. */
    public OffloadArguments() {}
}
