/* The twins of CollectiveKernel and LocalReduction. */
#include "kernel.h"

static int bytes, count, block;
static void *out, *in;

static void open_buffers(long size) {
    bytes = size;
    count = (size + 7) / 8;
    block = (count + ranks - 1) / ranks;
    out = buffer(8L * (count + ranks));
    in = buffer(8L * (count + ranks));
}

#define REPEATED(id, name, call) \
    static double id(long repeats) { \
        for (long i = 0; i < repeats; i++) call; \
        return repeats; \
    } \
    KERNEL(id, name, open_buffers, id, NULL)

REPEATED(barrier, "coll-barrier", MPI_Barrier(MPI_COMM_WORLD))
REPEATED(bcast, "coll-bcast", MPI_Bcast(out, count, MPI_DOUBLE, i % ranks, MPI_COMM_WORLD))
REPEATED(reduce, "coll-reduce", MPI_Reduce(out, in, count, MPI_DOUBLE, MPI_SUM, i % ranks, MPI_COMM_WORLD))
REPEATED(allreduce, "coll-allreduce", MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD))
REPEATED(allgather, "coll-allgather", MPI_Allgather(out, block, MPI_DOUBLE, in, block, MPI_DOUBLE, MPI_COMM_WORLD))

#define LOCAL(java, size, type) \
    REPEATED(sum_##java, "local-sum-" #java, MPI_Reduce_local(out, in, bytes / size, type, MPI_SUM)) \
    REPEATED(prod_##java, "local-prod-" #java, MPI_Reduce_local(out, in, bytes / size, type, MPI_PROD)) \
    REPEATED(max_##java, "local-max-" #java, MPI_Reduce_local(out, in, bytes / size, type, MPI_MAX))

REPEATED(lor_boolean, "local-lor-boolean", MPI_Reduce_local(out, in, bytes, MPI_C_BOOL, MPI_LOR))
LOCAL(byte, 1, MPI_INT8_T)
LOCAL(char, 2, MPI_UINT16_T)
LOCAL(short, 2, MPI_INT16_T)
LOCAL(int, 4, MPI_INT32_T)
LOCAL(long, 8, MPI_INT64_T)
LOCAL(float, 4, MPI_FLOAT)
LOCAL(double, 8, MPI_DOUBLE)
