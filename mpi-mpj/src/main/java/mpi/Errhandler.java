package mpi;

/** What a failed call does: {@link MPI#ERRORS_RETURN} or {@link MPI#ERRORS_ARE_FATAL}. */
public class Errhandler {
    Errhandler() {}
}
