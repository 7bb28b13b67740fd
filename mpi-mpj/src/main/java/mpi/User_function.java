package mpi;

/** The function of a user's {@link Op}. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /** Combines {@code count} elements of {@code invec}, the left operands, into those of {@code inoutvec}. Both are arrays of the datatype's kind. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
