/* Times a cache line's way between two ranks, without MPI, as io.verbena.bench.kernel.HopGauge does. */
#include "kernel.h"
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>

#define TRIES 6
#define TRIPS 64

double least_hop, greatest_hop;
static _Atomic long *line;
static long turn;

void open_hop_gauge(void) {
    const char *file = getenv("BENCH_HOP_FILE");
    turn = rank;
    if (file) line = mmap(NULL, sizeof *line, PROT_READ | PROT_WRITE, MAP_SHARED, open(file, O_RDWR), 0);
    if (line == MAP_FAILED) {
        perror(file);
        exit(2);
    }
}

void measure_hop(void) {
    if (!line) return;
    double seconds = 1e9;
    for (int i = 0; i < TRIES; i++) {
        double start = MPI_Wtime();
        for (int trip = 0; trip < TRIPS; trip++, turn += 2) {
            while (atomic_load_explicit(line, memory_order_acquire) != turn) {}
            atomic_store_explicit(line, turn + 1, memory_order_release);
        }
        double hop = (MPI_Wtime() - start) / (2 * TRIPS);
        if (hop < seconds) seconds = hop;
    }
    if (least_hop == 0 || seconds < least_hop) least_hop = seconds;
    if (seconds > greatest_hop) greatest_hop = seconds;
}
