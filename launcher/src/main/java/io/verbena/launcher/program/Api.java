package io.verbena.launcher.program;

import io.verbena.mca.Param;

/** Which package {@code mpi} a program is for. The two cannot share a class path, nor an AOT cache. */
public enum Api {
    /** Whichever the program turns out to use. */
    AUTO,
    OPENMPI,
    MPJ;

    public static final Param<Api> CHOICE = Param.enumeration("mpi_api", Api.class)
            .defaultValue("auto")
            .level(3)
            .help(
                    "The API that the launcher gives a Java program: Open MPI's, that of mpiJava 1.2 and MPJ Express, or the one that its code calls.");

    String jar() {
        return this == MPJ ? "mpi-mpj.jar" : "mpi-api.jar";
    }

    String module() {
        return this == MPJ ? "io.verbena.mpj" : "io.verbena.mpi";
    }

    /** What the files of its cache are called, before their endings. */
    String cacheName() {
        return this == MPJ ? "mpj" : "rank";
    }

    Api other() {
        return this == MPJ ? OPENMPI : MPJ;
    }
}
