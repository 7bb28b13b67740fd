package io.verbena.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The ranks' side of {@code MpjApiTest}, which runs this as a job of four ranks. It calls each static method of the classes of checks. */
public final class Checks {
    static Intracomm world;
    static int rank;
    static int size;
    static int left;
    static int right;

    private Checks() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        assertThat(MPI.Initialized()).isFalse();
        assertThat(MPI.Init(arguments)).isEmpty();
        rank = MPI.COMM_WORLD.Rank();
        size = MPI.COMM_WORLD.Size();
        assertThat(arguments).startsWith("" + rank, "" + size);
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
        int passed = 0;
        for (Class<?> group : List.of(PrimitiveChecks.class, ObjectChecks.class, HandleChecks.class)) {
            Method[] methods = group.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method check : methods) {
                if (Modifier.isPublic(check.getModifiers())) {
                    world = (Intracomm) MPI.COMM_WORLD.clone();
                    check.invoke(null);
                    world.Barrier();
                    world.Free();
                    passed++;
                }
            }
        }
        MPI.Finalize();
        System.out.println(passed + " checks passed");
    }

    static void refused(Runnable call, String... texts) {
        assertThatThrownBy(call::run).isInstanceOf(MPIException.class).hasMessageContainingAll(texts);
    }
}
