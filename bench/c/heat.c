/* The C twin of examples/Heat.java: the same plate, bands, exchanges and arithmetic. Takes --size N --steps N. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double DISCS[3][3] = {{0.3, 0.3, 0.15}, {0.7, 0.45, 0.1}, {0.45, 0.75, 0.07}};

static double initial(double x, double y) {
    for (int i = 0; i < 3; i++) {
        const double *d = DISCS[i];
        if ((x - d[0]) * (x - d[0]) + (y - d[1]) * (y - d[1]) < d[2] * d[2]) return 100;
    }
    return 0;
}

static void diffuse(const double *above, const double *row, const double *below, double *restrict result, int size) {
    for (int i = 1; i <= size; i++) {
        result[i] = row[i] + 0.24 * (above[i] + below[i] + row[i - 1] + row[i + 1] - 4 * row[i]);
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int size = atoi(argv[2]), steps = atoi(argv[4]), width = size + 2;
    int first = (long) size * rank / ranks, rows = (long) size * (rank + 1) / ranks - first;
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    double (*now)[width] = calloc(rows + 2, sizeof *now), (*next)[width] = calloc(rows + 2, sizeof *next);
    for (int row = 1; row <= rows; row++) {
        for (int column = 1; column <= size; column++) {
            now[row][column] = initial((column - 0.5) / size, (first + row - 0.5) / size);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 1; step <= steps; step++) {
        MPI_Sendrecv(now[1], width, MPI_DOUBLE, above, 0, now[rows + 1], width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        MPI_Sendrecv(now[rows], width, MPI_DOUBLE, below, 1, now[0], width, MPI_DOUBLE, above, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        for (int row = 1; row <= rows; row++) diffuse(now[row - 1], now[row], now[row + 1], next[row], size);
        double (*old)[width] = now;
        now = next;
        next = old;
        if (step % (steps < 10 ? 1 : steps / 10) == 0) {
            double hottest = 0;
            for (int row = 1; row <= rows; row++) {
                for (int i = 0; i < width; i++) hottest = now[row][i] > hottest ? now[row][i] : hottest;
            }
            MPI_Allreduce(MPI_IN_PLACE, &hottest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
            if (rank == 0) printf("step %6d of %d: hottest cell %.6f\n", step, steps, hottest);
        }
    }
    if (rank == 0) printf("Solved in %.3f s on %d ranks\n", MPI_Wtime() - start, ranks);
    double *band = malloc(sizeof *band * rows * size), *plate = malloc(sizeof *plate * size * size), sum = 0;
    int counts[ranks], starts[ranks];
    for (int row = 0; row < rows; row++) memcpy(band + row * size, &now[row + 1][1], sizeof *band * size);
    for (int other = 0; other < ranks; other++) {
        starts[other] = (long) size * other / ranks * size;
        counts[other] = (long) size * (other + 1) / ranks * size - starts[other];
    }
    MPI_Gatherv(band, rows * size, MPI_DOUBLE, plate, counts, starts, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int cell = 0; rank == 0 && cell < size * size; cell++) sum += plate[cell];
    if (rank == 0) printf("Mean temperature %.12f\n", sum / (size * size));
    MPI_Finalize();
    return 0;
}
