/* The C twins of io.verbena.bench.kernel. Every file of this folder goes into one program. */
#ifndef KERNEL_H
#define KERNEL_H

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

struct kernel {
    const char *name;
    /* Prepares for one size. Every rank calls it. */
    void (*open)(long size);
    /* Repeats the operation, and returns how many units that was: the time is reported for one. */
    double (*run)(long repeats);
    /* Ends the job unless the last run delivered the right data, and then wipes that data. */
    void (*check)(void);
    /* May be NULL. */
    void (*close)(void);
};

extern int rank, ranks;

void add_kernel(struct kernel kernel);

/* Page-aligned zeroed memory, which is freed after the row. */
void *buffer(long bytes);

/* The twins of Values. */
long *filled(long bytes, int seed);
void expect_words(long *words, long bytes, int seed);
double *filled_doubles(long count);
double value(int of_rank, long index);
double sum_of_values(int first_ranks, long index);
void require(int right, long index);

/* Checks the first doubles against an expression in i, and leaves zeros. */
#define EXPECT(doubles, count, expected) \
    for (long i = 0; i < (count); (doubles)[i++] = 0) require((doubles)[i] == (expected), i)

/* The range of what measure_hop has found since these were set to 0. Both ranks call. */
extern double least_hop, greatest_hop;
void open_hop_gauge(void);
void measure_hop(void);

#define KERNEL(id, ...) \
    __attribute__((constructor)) static void add_##id(void) { add_kernel((struct kernel) {__VA_ARGS__}); }

#endif
