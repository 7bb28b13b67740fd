/* The twin of io.verbena.bench.launch.Census. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1) {
        char host[MPI_MAX_PROCESSOR_NAME];
        int length;
        long pages;
        usleep(atol(argv[1]) * 1000);
        FILE *statm = fopen("/proc/self/statm", "r");
        if (!statm || fscanf(statm, "%*d %ld", &pages) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
        MPI_Get_processor_name(host, &length);
        printf("census %s %ld %f\n", host, pages * sysconf(_SC_PAGESIZE), (double) clock() / CLOCKS_PER_SEC);
    }
    MPI_Finalize();
    return 0;
}
