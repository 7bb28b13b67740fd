/* The twins of PingPong and MessageStream. */
#include "kernel.h"

#define WINDOW 64

static int bytes;
static long *out, *in;
static void *window[WINDOW];

static void open_pair(long size) {
    bytes = size;
    out = filled(size, rank);
    in = buffer(size);
}

static void send_to_peer(int touch, long value) {
    for (int i = 0; touch && i < bytes / 8; i++) out[i] = value;
    MPI_Send(out, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
}

static void receive_from_peer(int touch, long value) {
    MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (touch) {
        long sum = 0;
        for (int i = 0; i < bytes / 8; i++) sum += in[i];
        if (sum != value * (bytes / 8)) require(0, value);
    }
}

static double bounce(long repeats, int touch) {
    for (long i = 1; i <= repeats; i++) {
        if (rank == 0) send_to_peer(touch, i);
        receive_from_peer(touch, i);
        if (rank == 1) send_to_peer(touch, i);
    }
    return 2.0 * repeats;
}

static double pingpong(long repeats) {
    return bounce(repeats, 0);
}

static double pingpong_touched(long repeats) {
    return bounce(repeats, 1);
}

static void open_stream(long size) {
    bytes = size;
    for (int i = 0; i < WINDOW; i++) window[i] = rank == 0 ? filled(size, i) : buffer(size);
}

static double stream(long repeats) {
    MPI_Request requests[WINDOW];
    for (long repeat = 0; repeat < repeats; repeat++) {
        for (int i = 0; i < WINDOW; i++) {
            if (rank == 0) {
                MPI_Isend(window[i], bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
            } else {
                MPI_Irecv(window[i], bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
            }
        }
        MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
        if (rank == 0) {
            MPI_Recv(window[0], 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Send(window[0], 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
        }
    }
    return (double) WINDOW * repeats;
}

static void check_pair(void) {
    expect_words(in, bytes, 1 - rank);
}

static void checked_already(void) {}

static void check_stream(void) {
    for (int i = 0; rank == 1 && i < WINDOW; i++) expect_words(window[i], bytes, i);
}

KERNEL(pingpong, "pingpong", open_pair, pingpong, check_pair, NULL)
KERNEL(touched, "pingpong-touched", open_pair, pingpong_touched, checked_already, NULL)
KERNEL(stream, "stream", open_stream, stream, check_stream, NULL)
