/* The twin of Values. */
#include "kernel.h"
#include <stdio.h>

static long word(int seed, long index) {
    return (((unsigned long) seed << 32) + index + 1) * 0x9E3779B97F4A7C15UL;
}

long *filled(long bytes, int seed) {
    long *words = buffer(bytes);
    for (long i = 0; i < bytes / 8; i++) words[i] = word(seed, i);
    return words;
}

void expect_words(long *words, long bytes, int seed) {
    EXPECT(words, bytes / 8, word(seed, i));
}

double *filled_doubles(long count) {
    double *values = buffer(8 * count);
    for (long i = 0; i < count; i++) values[i] = value(rank, i);
    return values;
}

double value(int of_rank, long index) {
    return (of_rank + 1.0) * (index + 1.0);
}

double sum_of_values(int first_ranks, long index) {
    return first_ranks * (first_ranks + 1.0) / 2 * (index + 1.0);
}

void require(int right, long index) {
    if (right) return;
    fprintf(stderr, "element %ld is wrong\n", index);
    MPI_Abort(MPI_COMM_WORLD, 1);
}
