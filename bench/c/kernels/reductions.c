/* The twin of LocalReduction. An element has one part or two, which are numbered through the buffer. */
#include "kernel.h"
#include <stdbool.h>
#include <stdint.h>

enum operation { SUM, PROD, MAX, MIN, BAND, BOR, BXOR, LAND, LOR, LXOR, MAXLOC, MINLOC };

static long bytes;
static void *in, *in_out;

static int expected(enum operation op, int parts, int most, long part) {
    long first = part - part % parts;
    int a = first % 7 < most ? first % 7 : most, b = first % 5 < most ? first % 5 : most;
    int next_a = (first + 1) % 7, next_b = (first + 1) % 5;
    switch (op) {
    case SUM: return part % 7 + part % 5;
    case PROD: return parts == 1 ? a * b : part == first ? a * b - next_a * next_b : a * next_b + next_a * b;
    case MAX: return a > b ? a : b;
    case MIN: return a < b ? a : b;
    case BAND: return a & b;
    case BOR: return a | b;
    case BXOR: return a ^ b;
    case LAND: return a && b;
    case LOR: return a || b;
    case LXOR: return !a != !b;
    default: return (a == b ? next_a < next_b : (a > b) == (op == MAXLOC)) ? part % 7 : part % 5;
    }
}

/* Even parts are of the first C type, and odd ones of the second. */
#define TYPE(java, first, second) \
    struct java##_parts { first even; second odd; }; \
    static void fill_##java(struct java##_parts *parts, int period) { \
        for (long i = 0; i < bytes / sizeof *parts; i++) { \
            parts[i] = (struct java##_parts) {2 * i % period, (2 * i + 1) % period}; \
        } \
    } \
    static void open_##java(long size) { \
        bytes = size; \
        fill_##java(in = buffer(size), 2); \
        fill_##java(in_out = buffer(size), 5); \
    }

#define LOCAL(java, type, parts, op, OP) \
    static double op##_##java(long repeats) { \
        int count = bytes / sizeof(struct java##_parts) * 2 / parts; \
        for (long i = 0; i < repeats; i++) MPI_Reduce_local(in, in_out, count, type, MPI_##OP); \
        return repeats; \
    } \
    static void check_##op##_##java(void) { \
        struct java##_parts *got = in_out; \
        int most = type == MPI_C_BOOL ? 1 : 7; \
        fill_##java(in, 7); \
        fill_##java(in_out, 5); \
        op##_##java(1); \
        for (long i = 0; i < bytes / sizeof *got; i++) { \
            require(got[i].even == expected(OP, parts, most, 2 * i), 2 * i); \
            require(got[i].odd == expected(OP, parts, most, 2 * i + 1), 2 * i + 1); \
        } \
    } \
    KERNEL(op##_##java, "local-" #op "-" #java, open_##java, op##_##java, check_##op##_##java, NULL)

#define ARITHMETIC(java, type, parts) LOCAL(java, type, parts, sum, SUM) LOCAL(java, type, parts, prod, PROD)
#define LOGICAL(java, type) LOCAL(java, type, 1, land, LAND) LOCAL(java, type, 1, lor, LOR) LOCAL(java, type, 1, lxor, LXOR)
#define REAL(java, c, type) \
    TYPE(java, c, c) ARITHMETIC(java, type, 1) LOCAL(java, type, 1, max, MAX) LOCAL(java, type, 1, min, MIN)
#define INTEGER(java, c, type) \
    REAL(java, c, type) LOGICAL(java, type) \
    LOCAL(java, type, 1, band, BAND) LOCAL(java, type, 1, bor, BOR) LOCAL(java, type, 1, bxor, BXOR)
#define COMPLEX(java, c, type) TYPE(java, c, c) ARITHMETIC(java, type, 2)
#define PAIR(java, c, type) TYPE(java, c, int) LOCAL(java, type, 2, maxloc, MAXLOC) LOCAL(java, type, 2, minloc, MINLOC)

TYPE(boolean, bool, bool)
LOGICAL(boolean, MPI_C_BOOL)
INTEGER(byte, int8_t, MPI_INT8_T)
INTEGER(char, uint16_t, MPI_UINT16_T)
INTEGER(short, int16_t, MPI_INT16_T)
INTEGER(int, int32_t, MPI_INT32_T)
INTEGER(long, int64_t, MPI_INT64_T)
REAL(float, float, MPI_FLOAT)
REAL(double, double, MPI_DOUBLE)
COMPLEX(float_complex, float, MPI_C_FLOAT_COMPLEX)
COMPLEX(double_complex, double, MPI_C_DOUBLE_COMPLEX)
PAIR(int2, int, MPI_2INT)
PAIR(short_int, short, MPI_SHORT_INT)
PAIR(long_int, long, MPI_LONG_INT)
PAIR(float_int, float, MPI_FLOAT_INT)
PAIR(double_int, double, MPI_DOUBLE_INT)
