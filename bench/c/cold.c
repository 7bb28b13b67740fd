/* The twins of the programs in io.verbena.bench.cold, with the same arguments and output. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
enum { ROW = 128, SIDE = 32, LONGEST = 100, PHASE = 300, MOST_RANKS = 1024, LARGEST = 4 << 20, UNTIMED = 100, TIMED = 1000 };

static int rank, size, left, right;
static double matrix[SIDE * SIDE];
static MPI_Request column_requests[2];

static int solver(int step) {
    static double out[64], in[64];
    double part = step, sum;
    out[63] = step + rank;
    MPI_Sendrecv(out, 64, MPI_DOUBLE, right, 0, in, 64, MPI_DOUBLE, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    return in[63] == step + left && sum == (double) step * size;
}

static int halo(int step) {
    static float grid[4 * ROW];
    MPI_Request requests[4];
    MPI_Status statuses[4];
    grid[ROW] = step;
    grid[3 * ROW - 1] = -step;
    MPI_Irecv(grid, ROW, MPI_FLOAT, left, 0, WORLD, &requests[0]);
    MPI_Irecv(grid + 3 * ROW, ROW, MPI_FLOAT, right, 1, WORLD, &requests[1]);
    MPI_Isend(grid + 2 * ROW, ROW, MPI_FLOAT, right, 0, WORLD, &requests[2]);
    MPI_Isend(grid + ROW, ROW, MPI_FLOAT, left, 1, WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
    return grid[ROW - 1] == -step && grid[3 * ROW] == step;
}

static void prepare_columns(void) {
    MPI_Datatype column;
    MPI_Type_vector(SIDE, 1, SIDE, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Recv_init(matrix, 1, column, left, 0, WORLD, &column_requests[0]);
    MPI_Send_init(matrix + 1, 1, column, right, 0, WORLD, &column_requests[1]);
}

static int columns(int step) {
    MPI_Status statuses[2];
    int row = step % SIDE * SIDE;
    matrix[row + 1] = step + rank;
    MPI_Startall(2, column_requests);
    MPI_Waitall(2, column_requests, statuses);
    MPI_Barrier(WORLD);
    return matrix[row] == step + left;
}

static int farm(int step) {
    static int task[LONGEST];
    int length = 1 + step % LONGEST, correct = 1;
    long answer;
    MPI_Status status;
    if (rank != 0) {
        MPI_Recv(task, LONGEST, MPI_INT, 0, MPI_ANY_TAG, WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &length);
        answer = (long) task[length - 1] * rank;
        MPI_Send(&answer, 1, MPI_LONG, 0, status.MPI_TAG, WORLD);
        return 1;
    }
    task[length - 1] = step;
    for (int worker = 1; worker < size; worker++) MPI_Send(task, length, MPI_INT, worker, length, WORLD);
    for (int worker = 1; worker < size; worker++) {
        MPI_Recv(&answer, 1, MPI_LONG, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        correct &= status.MPI_TAG == length && answer == (long) step * status.MPI_SOURCE;
    }
    return correct;
}

static int collectives(int step) {
    static short shorts[16];
    static long longs[4];
    static int one, each[MOST_RANKS];
    static signed char out[8 * MOST_RANKS], in[8 * MOST_RANKS];
    switch (step / PHASE % 3) {
    case 0:
        shorts[15] = rank == 0 ? step : 0;
        MPI_Bcast(shorts, 16, MPI_SHORT, 0, WORLD);
        longs[3] = shorts[15] + rank;
        MPI_Reduce(rank == 0 ? MPI_IN_PLACE : longs, longs, 4, MPI_LONG, MPI_MAX, 0, WORLD);
        return rank != 0 || longs[3] == (short) step + size - 1;
    case 1:
        each[size - 1] = step;
        MPI_Scatter(each, 1, MPI_INT, &one, 1, MPI_INT, 0, WORLD);
        one++;
        MPI_Gather(&one, 1, MPI_INT, each, 1, MPI_INT, 0, WORLD);
        return rank != 0 || each[size - 1] == step + 1;
    default:
        out[8 * right] = step;
        MPI_Alltoall(out, 8, MPI_BYTE, in, 8, MPI_BYTE, WORLD);
        one = step + rank;
        MPI_Allgather(&one, 1, MPI_INT, each, 1, MPI_INT, WORLD);
        return in[8 * left] == (signed char) step && each[left] == step + left;
    }
}

static void report(int key, double seconds) {
    if (rank == 0) printf("cold %d %g\n", key, seconds);
}

static void time_steps(int (*take)(int), int steps) {
    double elapsed[10];
    int marks = 0;
    MPI_Barrier(WORLD);
    double start = MPI_Wtime();
    for (int step = 1, mark = 1000; step <= steps; step++) {
        if (!take(step)) MPI_Abort(WORLD, 3);
        if (step == mark) {
            elapsed[marks++] = MPI_Wtime() - start;
            mark *= 10;
        }
    }
    for (int i = 0, mark = 1000; i < marks; i++, mark *= 10) report(mark, elapsed[i] / mark);
}

static void sweep(void) {
    signed char *out = memset(malloc(LARGEST), 1, LARGEST), *in = memset(malloc(LARGEST), 1, LARGEST);
    for (int bytes = 1; bytes <= LARGEST; bytes *= 2) {
        double start = 0;
        MPI_Barrier(WORLD);
        for (int trip = -UNTIMED; trip < TIMED; trip++) {
            if (trip == 0) start = MPI_Wtime();
            out[bytes - 1] = trip;
            if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, WORLD);
            MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
            if (rank == 1) MPI_Send(out, bytes, MPI_BYTE, 0, 0, WORLD);
            if (in[bytes - 1] != (signed char) trip) MPI_Abort(WORLD, 3);
        }
        report(bytes, (MPI_Wtime() - start) / (2 * TIMED));
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    const char *name = argv[1];
    int steps = argc > 2 ? atoi(argv[2]) : 0;
    if (size > MOST_RANKS) MPI_Abort(WORLD, 2);
    if (!strcmp(name, "columns")) prepare_columns();
    if (!strcmp(name, "sweep")) sweep();
    else if (!strcmp(name, "solver")) time_steps(solver, steps);
    else if (!strcmp(name, "halo")) time_steps(halo, steps);
    else if (!strcmp(name, "columns")) time_steps(columns, steps);
    else if (!strcmp(name, "farm")) time_steps(farm, steps);
    else if (!strcmp(name, "collectives")) time_steps(collectives, steps);
    else if (strcmp(name, "nothing")) MPI_Abort(WORLD, 2);
    return MPI_Finalize();
}
