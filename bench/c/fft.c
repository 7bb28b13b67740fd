/* The twin of io.verbena.bench.program.SpectralDiffusion and FourierPlane. Takes SIDE STEPS. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIFFUSIVITY 1e-4
#define GREATEST_ERROR 1e-10
#define AXES 3
#define PADDING 8

struct plane {
    double *real, *imaginary;
};

static int side, width, planes, first_plane, *reversed;
static double *field, *sent, *received, *damping, *cosines, *sines;
static struct plane plane, transposed;

static double *doubles(long count) {
    return aligned_alloc(64, count * sizeof(double));
}

static void load(struct plane p, int row, const double *from) {
    memcpy(p.real + reversed[row] * width, from, side * sizeof *from);
    memcpy(p.imaginary + reversed[row] * width, from + side, side * sizeof *from);
}

static void gather(const double *from, int column, double *restrict to) {
    for (int i = 0; i < side; i++) to[i] = from[i * width + column];
}

static void store(struct plane p, int row, double *to) {
    memcpy(to, p.real + row * width, side * sizeof *to);
    memcpy(to + side, p.imaginary + row * width, side * sizeof *to);
}

static void butterflies(double *restrict a_real, double *restrict a_imaginary, double *restrict b_real,
                        double *restrict b_imaginary, double cos, double sin) {
    for (int i = 0; i < side; i++) {
        double x = a_real[i], y = a_imaginary[i];
        double u = cos * b_real[i] - sin * b_imaginary[i], v = cos * b_imaginary[i] + sin * b_real[i];
        a_real[i] = x + u;
        a_imaginary[i] = y + v;
        b_real[i] = x - u;
        b_imaginary[i] = y - v;
    }
}

static void transform_columns(struct plane p, int sign) {
    for (int half = 1; half < side; half *= 2) {
        for (int first = 0; first < side; first += 2 * half) {
            for (int k = 0; k < half; k++) {
                int turn = k * (side / (2 * half)), a = (first + k) * width, b = a + half * width;
                butterflies(p.real + a, p.imaginary + a, p.real + b, p.imaginary + b, cosines[turn], sign * sines[turn]);
            }
        }
    }
}

static void transform(int sign) {
    for (int own = 0; own < planes; own++) {
        for (int row = 0; row < side; row++) load(plane, row, field + 2 * side * (own * side + row));
        transform_columns(plane, sign);
        for (int row = 0; row < side; row++) {
            gather(plane.real, row, transposed.real + reversed[row] * width);
            gather(plane.imaginary, row, transposed.imaginary + reversed[row] * width);
        }
        transform_columns(transposed, sign);
        for (int row = 0; row < side; row++) store(transposed, row, sent + 2 * side * (row * planes + own));
    }
    int block = 2 * planes * planes * side;
    MPI_Alltoall(sent, block, MPI_DOUBLE, received, block, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int own = 0; own < planes; own++) {
        for (int row = 0; row < side; row++) {
            load(plane, row, received + 2 * side * ((row / planes * planes + own) * planes + row % planes));
        }
        transform_columns(plane, sign);
        for (int row = 0; row < side; row++) store(plane, row, field + 2 * side * (own * side + row));
    }
}

static void damp(double *row, double factor) {
    for (int i = 0; i < side; i++) {
        double both = factor * damping[i];
        row[i] *= both;
        row[side + i] *= both;
    }
}

static double wave(int number, int i, int steps) {
    return exp(-DIFFUSIVITY * number * number * steps) * sin(2 * M_PI * number * i / side + 1);
}

static void exact(int steps, double *into) {
    double along[AXES][side];
    for (int axis = 0; axis < AXES; axis++) {
        for (int i = 0; i < side; i++) {
            along[(axis + 2 * steps) % AXES][i] = wave(axis + 1, i, steps) + wave(3 * axis + 7, i, steps);
        }
    }
    for (int row = 0; row < planes * side; row++, into += 2 * side) {
        double factor = along[0][first_plane + row / side] * along[1][row % side];
        for (int i = 0; i < side; i++) {
            into[i] = factor * along[2][i];
            into[side + i] = -0.5 * factor * along[2][i];
        }
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    side = atoi(argv[1]);
    width = side + PADDING;
    planes = side / ranks;
    first_plane = planes * rank;
    int steps = atoi(argv[2]), length = 2 * planes * side * side;
    field = doubles(length), sent = doubles(length), received = doubles(length);
    plane = (struct plane) {doubles(side * width), doubles(side * width)};
    transposed = (struct plane) {doubles(side * width), doubles(side * width)};
    damping = doubles(side), cosines = doubles(side), sines = doubles(side);
    reversed = calloc(side, sizeof *reversed);
    for (int i = 0; i < side; i++) {
        int number = i < side - i ? i : side - i;
        damping[i] = exp(-DIFFUSIVITY * number * number) / side;
        cosines[i] = cos(2 * M_PI * i / side);
        sines[i] = sin(2 * M_PI * i / side);
        reversed[i] = reversed[i / 2] / 2 + i % 2 * (side / 2);
    }

    exact(0, field);
    for (int step = 0; step < steps; step++) {
        transform(-1);
        for (int row = 0; row < planes * side; row++) {
            damp(field + 2 * side * row, damping[first_plane + row / side] * damping[row % side]);
        }
        transform(1);
    }

    exact(steps, sent);
    double error = 0;
    for (int i = 0; i < length; i++) {
        double off = isnan(field[i]) ? INFINITY : fabs(field[i] - sent[i]);
        if (off > error) error = off;
    }
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0) printf("The field is right to within %.0e\n", error);
    MPI_Finalize();
    return error > GREATEST_ERROR;
}
