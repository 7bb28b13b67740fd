/* Times the rows named on the command line, as io.verbena.bench.kernel.Kernels and Stopwatch do. */
#include "kernel.h"
#include <stdio.h>

#define WARM_SECONDS 0.5
#define BATCH_SECONDS 0.015
#define BATCHES 7

int rank, ranks;
static struct kernel kernels[128];
static int kernel_count, buffer_count;
static void *buffers[1024];

void add_kernel(struct kernel kernel) {
    kernels[kernel_count++] = kernel;
}

void *buffer(long bytes) {
    long whole = (bytes / 4096 + 1) * 4096;
    return buffers[buffer_count++] = memset(aligned_alloc(4096, whole), 0, whole);
}

/* The slowest rank's time for a batch. */
static double batch(const struct kernel *kernel, long repeats, double *units) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    *units = kernel->run(repeats);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int ascending(const void *a, const void *b) {
    return (*(double *) a > *(double *) b) - (*(double *) a < *(double *) b);
}

static double warm(const struct kernel *kernel) {
    long repeats = 1;
    double units, times[BATCHES];
    for (double spent = 0; spent < WARM_SECONDS;) {
        double seconds = batch(kernel, repeats, &units);
        spent += seconds;
        measure_hop();
        repeats = seconds < BATCH_SECONDS / 2 ? repeats * 2 : 1 + (long) (repeats * BATCH_SECONDS / seconds);
    }
    least_hop = greatest_hop = 0;
    measure_hop();
    for (int i = 0; i < BATCHES; i++) {
        times[i] = batch(kernel, repeats, &units);
        times[i] /= units;
        measure_hop();
    }
    qsort(times, BATCHES, sizeof *times, ascending);
    return times[BATCHES / 2];
}

static const struct kernel *find(const char *name) {
    for (int i = 0; i < kernel_count; i++) {
        if (strcmp(kernels[i].name, name) == 0) return &kernels[i];
    }
    fprintf(stderr, "there is no kernel %s\n", name);
    exit(2);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    open_hop_gauge();
    for (int i = 1; i < argc; i++) {
        char name[64] = "";
        long size = 0;
        sscanf(argv[i], "%63[^:]:%ld", name, &size);
        const struct kernel *kernel = find(name);
        kernel->open(size);
        double seconds = warm(kernel);
        kernel->check();
        kernel->run(ranks);
        kernel->check();
        if (kernel->close) kernel->close();
        while (buffer_count > 0) free(buffers[--buffer_count]);
        if (rank == 0) printf("%s %.6e %.3e %.3e\n", argv[i], seconds, least_hop, greatest_hop);
    }
    MPI_Finalize();
    return 0;
}
