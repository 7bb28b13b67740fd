/* The twins of CollectiveKernel and Allreduce. */
#include "kernel.h"

static int count, block;
static long calls;
static double *out, *in;

static void open_buffers(long size) {
    count = (size + 7) / 8;
    block = (count + ranks - 1) / ranks;
    out = filled_doubles(count + ranks);
    in = buffer(8L * (count + ranks));
}

#define REPEATED(id, name, call, received, expected) \
    static double id(long repeats) { \
        for (long i = 0; i < repeats; i++) call; \
        return calls = repeats; \
    } \
    static void check_##id(void) { EXPECT(in, received, expected); } \
    KERNEL(id, name, open_buffers, id, check_##id, NULL)

#define LAST_ROOT ((calls - 1) % ranks)
#define ALLREDUCE MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD)

REPEATED(barrier, "coll-barrier", MPI_Barrier(MPI_COMM_WORLD), 0, 0)
REPEATED(bcast, "coll-bcast", MPI_Bcast(i % ranks == rank ? out : in, count, MPI_DOUBLE, i % ranks, MPI_COMM_WORLD),
         LAST_ROOT == rank ? 0 : count, value(LAST_ROOT, i))
REPEATED(reduce, "coll-reduce", MPI_Reduce(out, in, count, MPI_DOUBLE, MPI_SUM, i % ranks, MPI_COMM_WORLD),
         calls > rank ? count : 0, sum_of_values(ranks, i))
REPEATED(any_allreduce, "coll-allreduce", ALLREDUCE, count, sum_of_values(ranks, i))
REPEATED(allreduce, "allreduce", ALLREDUCE, count, sum_of_values(ranks, i))
REPEATED(allgather, "coll-allgather", MPI_Allgather(out, block, MPI_DOUBLE, in, block, MPI_DOUBLE, MPI_COMM_WORLD),
         block * ranks, value(i / block, i % block))
