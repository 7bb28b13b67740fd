/* The twins of PingPong, MessageStream and Allreduce. */
#include "kernel.h"

#define WINDOW 64

static int bytes;
static long *out, *in;
static void *window[WINDOW];
static volatile long sink;

static void open_pair(long size) {
    bytes = size;
    out = buffer(size);
    in = buffer(size);
}

static void send_to_peer(int touch, long value) {
    for (int i = 0; touch && i < bytes / 8; i++) out[i] = value;
    MPI_Send(out, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
}

static void receive_from_peer(int touch) {
    MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (touch) {
        long sum = 0;
        for (int i = 0; i < bytes / 8; i++) sum += in[i];
        sink = sum;
    }
}

static double bounce(long repeats, int touch) {
    for (long i = 0; i < repeats; i++) {
        if (rank == 0) send_to_peer(touch, i);
        receive_from_peer(touch);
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
    for (int i = 0; i < WINDOW; i++) window[i] = buffer(size);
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

static double allreduce(long repeats) {
    for (long i = 0; i < repeats; i++) MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return repeats;
}

KERNEL(pingpong, "pingpong", open_pair, pingpong, NULL)
KERNEL(touched, "pingpong-touched", open_pair, pingpong_touched, NULL)
KERNEL(stream, "stream", open_stream, stream, NULL)
KERNEL(allreduce, "allreduce", open_pair, allreduce, NULL)
