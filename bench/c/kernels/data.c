/* The twins of StridedVector, PutFlush and StridedWrite. */
#include "kernel.h"

#include <unistd.h>

#define FILE_BYTES_PER_RANK (4 << 20)

static MPI_Datatype type;
static MPI_Win window;
static MPI_File file;
static double *out, *in;
static int bytes;

static void open_vector(long size) {
    bytes = size;
    out = filled_doubles(size / 4);
    in = buffer(2 * size);
    MPI_Type_vector(size / 8, 1, 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
}

static double vector(long repeats) {
    for (long i = 0; i < repeats; i++) {
        if (rank == 0) MPI_Send(out, 1, type, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(in, 1, type, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(out, 1, type, 0, 0, MPI_COMM_WORLD);
    }
    return 2.0 * repeats;
}

static void check_vector(void) {
    EXPECT(in, bytes / 4, i % 2 == 0 ? value(1 - rank, i) : 0);
}

static void close_vector(void) {
    MPI_Type_free(&type);
}

static void open_put(long size) {
    bytes = size;
    out = (double *) filled(size, 0);
    /* Whole cache lines: on a window of 8 bytes, MPICH 4.0 fails the check. */
    MPI_Win_allocate((size + 63) / 64 * 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &in, &window);
    MPI_Win_lock_all(0, window);
}

static double put_flush(long repeats) {
    for (long i = 0; rank == 0 && i < repeats; i++) {
        MPI_Put(out, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
        MPI_Win_flush(1, window);
    }
    return repeats;
}

static void check_put(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_sync(window);
    if (rank == 1) expect_words((long *) in, bytes, 0);
    MPI_Win_sync(window);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void close_put(void) {
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void open_write(long size) {
    char name[] = "/tmp/verbena-bench-XXXXXX";
    if (rank == 0) close(mkstemp(name));
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    out = filled_doubles(FILE_BYTES_PER_RANK / 8);
    in = buffer(FILE_BYTES_PER_RANK);
    MPI_Type_vector(FILE_BYTES_PER_RANK / size, size / 8, ranks * size / 8, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    MPI_File_set_view(file, rank * size, MPI_DOUBLE, type, "native", MPI_INFO_NULL);
}

static double strided_write(long repeats) {
    for (long i = 0; i < repeats; i++) {
        MPI_File_write_at_all(file, 0, out, FILE_BYTES_PER_RANK / 8, MPI_DOUBLE, MPI_STATUS_IGNORE);
    }
    return repeats;
}

static void check_write(void) {
    MPI_File_read_at_all(file, 0, in, FILE_BYTES_PER_RANK / 8, MPI_DOUBLE, MPI_STATUS_IGNORE);
    EXPECT(in, FILE_BYTES_PER_RANK / 8, value(rank, i));
    MPI_File_write_at_all(file, 0, in, FILE_BYTES_PER_RANK / 8, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void close_write(void) {
    MPI_File_close(&file);
    MPI_Type_free(&type);
}

KERNEL(vector, "vector", open_vector, vector, check_vector, close_vector)
KERNEL(put, "put-flush", open_put, put_flush, check_put, close_put)
KERNEL(write, "strided-write", open_write, strided_write, check_write, close_write)
