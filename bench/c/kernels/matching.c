/* The twin of DeepQueue. */
#include "kernel.h"

static int depth;
static long *words, *out, *in;
static MPI_Request *idle;

static void open_queue(long size) {
    depth = size;
    words = buffer((size + 1) * sizeof *words);
    out = filled(8, rank);
    in = buffer(8);
    idle = buffer(size * sizeof *idle);
}

static void post_receives(void) {
    for (int i = 0; i < depth; i++) MPI_Irecv(words + 1 + i, 8, MPI_BYTE, 1 - rank, 1 + i, MPI_COMM_WORLD, &idle[i]);
}

static void post_sends(void) {
    for (int i = 0; i < depth; i++) MPI_Isend(words, 8, MPI_BYTE, 1 - rank, 1 + i, MPI_COMM_WORLD, &idle[i]);
}

static void open_posted(long size) {
    open_queue(size);
    post_receives();
}

static void open_unexpected(long size) {
    open_queue(size);
    post_sends();
}

static double bounce(long repeats) {
    for (long i = 0; i < repeats; i++) {
        if (rank == 0) MPI_Send(out, 8, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(in, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(out, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    return 2.0 * repeats;
}

static void check(void) {
    expect_words(in, 8, 1 - rank);
}

static void wait_for_idle(void) {
    for (int i = 0; i < depth; i++) MPI_Wait(&idle[i], MPI_STATUS_IGNORE);
}

static void close_posted(void) {
    for (int i = 0; i < depth; i++) MPI_Send(words, 8, MPI_BYTE, 1 - rank, 1 + i, MPI_COMM_WORLD);
    wait_for_idle();
}

static void close_unexpected(void) {
    for (int i = 0; i < depth; i++) MPI_Recv(words + 1, 8, MPI_BYTE, 1 - rank, 1 + i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    wait_for_idle();
}

KERNEL(posted, "posted", open_posted, bounce, check, close_posted)
KERNEL(unexpected, "unexpected", open_unexpected, bounce, check, close_unexpected)
