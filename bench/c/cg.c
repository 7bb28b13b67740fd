/* The twin of io.verbena.bench.program.ConjugateGradient. Takes SIDE. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-12
#define GREATEST_ERROR 1e-7
#define MOST_ITERATIONS 10000
#define STENCIL 7

static int side, plane, first_plane, below, above, end, stored;
static int *starts, *columns;
static double *entries;

static void store(int inside, int column, double entry) {
    if (inside) {
        columns[stored] = column;
        entries[stored++] = entry;
    }
}

static void assemble(int row) {
    int x = row % side, y = row / side % side, z = first_plane + row / plane - 1;
    store(z > 0, row - plane, -1);
    store(y > 0, row - side, -1);
    store(x > 0, row - 1, -1);
    store(1, row, 6);
    store(x < side - 1, row + 1, -1);
    store(y < side - 1, row + side, -1);
    store(z < side - 1, row + plane, -1);
    starts[row + 1] = stored;
}

static double solution(int row) {
    return ((long) (first_plane - 1) * plane + row) * 7919 % 1009 / 1009.0;
}

static void shift(double *sent, int to, double *received, int from) {
    MPI_Sendrecv(sent, plane, MPI_DOUBLE, to, 0, received, plane, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void multiply(double *vector, double *product) {
    shift(vector + plane, below, vector + end, above);
    shift(vector + end - plane, above, vector, below);
    for (int row = plane; row < end; row++) {
        double sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++) sum += entries[at] * vector[columns[at]];
        product[row] = sum;
    }
}

static double dot(const double *a, const double *b) {
    double sum = 0, total;
    for (int i = plane; i < end; i++) sum += a[i] * b[i];
    total = sum;
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

static void combine(double *result, const double *a, double factor, const double *b) {
    for (int i = plane; i < end; i++) result[i] = a[i] + factor * b[i];
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    side = atoi(argv[1]);
    plane = side * side;
    first_plane = side * rank / ranks;
    below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    end = (side * (rank + 1) / ranks - first_plane + 1) * plane;
    starts = calloc(end + 1, sizeof *starts);
    columns = calloc(STENCIL * (end - plane), sizeof *columns);
    entries = calloc(STENCIL * (end - plane), sizeof *entries);
    for (int row = plane; row < end; row++) assemble(row);

    int length = end + plane, iterations = 0;
    double *x = calloc(length, sizeof *x), *residual = calloc(length, sizeof *x);
    double *direction = calloc(length, sizeof *x), *product = calloc(length, sizeof *x);
    for (int row = plane; row < end; row++) direction[row] = solution(row);
    multiply(direction, residual);
    memcpy(direction, residual, length * sizeof *x);
    double squares = dot(residual, residual), goal = squares * TOLERANCE * TOLERANCE;
    for (; squares > goal && iterations < MOST_ITERATIONS; iterations++) {
        multiply(direction, product);
        double step = squares / dot(direction, product), before = squares;
        combine(x, x, step, direction);
        combine(residual, residual, -step, product);
        squares = dot(residual, residual);
        combine(direction, residual, squares / before, direction);
    }

    double error = 0;
    for (int row = plane; row < end; row++) {
        double off = isnan(x[row]) ? INFINITY : fabs(x[row] - solution(row));
        if (off > error) error = off;
    }
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0) printf("Answer: %d iterations, error %.0e\n", iterations, error);
    MPI_Finalize();
    return error > GREATEST_ERROR;
}
