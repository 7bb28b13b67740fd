package mpi;

/** A grid, and a process's place in it. */
public class CartParms {
    /** The length of each dimension. */
    public int[] dims;

    /** Whether each wraps round. */
    public boolean[] periods;

    /** The process's coordinates. */
    public int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }
}
