package mpi.ext;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.cuda.CudaComponent;
import mpi.MPIException;

/** Whether a {@code MemorySegment} over a GPU's memory may be passed: Open MPI's {@code MPIX_Query_cuda_support}. */
public final class GpuSupport {
    private GpuSupport() {}

    /**
     * Tells whether collectives take CUDA device buffers. They do if {@code mpi_cuda_support} is on and the driver
     * loads. It needs no Init.
     *
     * @throws MPIException if a parameter file or the {@code coll} list is malformed
     */
    public static boolean inCollectives() throws MPIException {
        try {
            return CudaComponent.isUsable(Extensions.settings());
        } catch (VerbenaException e) {
            throw new MPIException(String.valueOf(e.getMessage()));
        }
    }

    /** Tells whether sends, receives, windows and files take device buffers. They do whenever collectives do. */
    public static boolean inAllCalls() {
        try {
            return inCollectives();
        } catch (MPIException malformed) {
            return false;
        }
    }
}
