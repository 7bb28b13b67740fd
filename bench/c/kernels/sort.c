/* The twin of SampleSort. */
#include "kernel.h"
#include <stdint.h>

#define SAMPLES 64
#define DIGIT_BITS 11

static int count, received;
static int *keys, *grouped, *mine, *spare;

static void open_sort(long size) {
    count = size;
    keys = buffer(4L * count);
    grouped = buffer(4L * count);
    mine = buffer(8L * count);
    spare = buffer(8L * count);
    uint64_t state = rank + 1;
    for (int i = 0; i < count; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        keys[i] = state >> 33;
    }
}

/* Sorts by three digits, which leaves the result in `to`. */
static void radix_sort(int *from, int *to, int length) {
    for (int shift = 0; shift < 31; shift += DIGIT_BITS) {
        int starts[1 << DIGIT_BITS] = {0}, mask = (1 << DIGIT_BITS) - 1;
        for (int i = 0; i < length; i++) starts[from[i] >> shift & mask]++;
        for (int digit = 0, sum = 0; digit <= mask; digit++) {
            sum += starts[digit];
            starts[digit] = sum - starts[digit];
        }
        for (int i = 0; i < length; i++) to[starts[from[i] >> shift & mask]++] = from[i];
        int *sorted = to;
        to = from;
        from = sorted;
    }
}

static int owner(int key, const int *splitters) {
    int passed = 0;
    for (int i = 0; i < ranks - 1; i++) passed += (unsigned) (splitters[i] - key) >> 31;
    return passed;
}

static void sort_once(void) {
    int samples[SAMPLES * ranks], sorted[SAMPLES * ranks], splitters[ranks];
    int sending[ranks], send_starts[ranks], ends[ranks], receiving[ranks], receive_starts[ranks];
    MPI_Allgather(keys, SAMPLES, MPI_INT, samples, SAMPLES, MPI_INT, MPI_COMM_WORLD);
    radix_sort(samples, sorted, SAMPLES * ranks);
    for (int i = 0; i < ranks - 1; i++) splitters[i] = sorted[(i + 1) * SAMPLES];
    memset(sending, 0, sizeof sending);
    for (int i = 0; i < count; i++) sending[owner(keys[i], splitters)]++;
    MPI_Alltoall(sending, 1, MPI_INT, receiving, 1, MPI_INT, MPI_COMM_WORLD);
    int sent = 0;
    received = 0;
    for (int i = 0; i < ranks; i++) {
        ends[i] = send_starts[i] = sent;
        receive_starts[i] = received;
        sent += sending[i];
        received += receiving[i];
    }
    for (int i = 0; i < count; i++) grouped[ends[owner(keys[i], splitters)]++] = keys[i];
    MPI_Alltoallv(grouped, sending, send_starts, MPI_INT, mine, receiving, receive_starts, MPI_INT, MPI_COMM_WORLD);
    radix_sort(mine, spare, received);
    for (int i = 1; i < received; i++) {
        if (spare[i - 1] > spare[i]) abort();
    }
}

static double sort(long repeats) {
    for (long i = 0; i < repeats; i++) sort_once();
    return repeats;
}

static void check_sort(void) {
    long surplus = 0;
    for (int i = 0; i < received; i++) surplus += spare[i];
    for (int i = 0; i < count; i++) surplus -= keys[i];
    MPI_Allreduce(MPI_IN_PLACE, &surplus, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    require(surplus == 0, 0);
    memset(mine, 0, 8L * count);
}

KERNEL(sort, "sort", open_sort, sort, check_sort, NULL)
