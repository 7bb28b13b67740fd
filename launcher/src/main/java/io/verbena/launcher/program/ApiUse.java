package io.verbena.launcher.program;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds out which {@link Api} compiled classes call, by following references from the main class to the first call that only one has. */
final class ApiUse {
    /** A program that hides its calls beyond this many classes needs {@code --api}. */
    private static final int MOST_CLASSES = 2000;

    private static final Set<String> IN_BOTH = Set.of(
            "mpi/MPI",
            "mpi/Comm",
            "mpi/Intracomm",
            "mpi/Intercomm",
            "mpi/Request",
            "mpi/Prequest",
            "mpi/Status",
            "mpi/Datatype",
            "mpi/Group",
            "mpi/Op",
            "mpi/MPIException");
    private static final Set<String> ONLY_IN_MPJ =
            Set.of("mpi/Cartcomm", "mpi/Graphcomm", "mpi/User_function", "mpjbuf/Buffer");

    /** Otherwise the methods of MPJ Express start with a capital, and those of Open MPI do not. */
    private static final Set<String> NO_SIGN = Set.of(
            "<init>",
            "Init",
            "InitThread",
            "Finalize",
            "clone",
            "free",
            "finalize",
            "initThread",
            "isMainThread",
            "queryThread",
            "getType",
            "getByteSize",
            "toString",
            "equals",
            "hashCode",
            "getClass");

    private final Set<String> seen = new HashSet<>();
    private final Deque<String> own = new ArrayDeque<>();
    private final Deque<String> others = new ArrayDeque<>();

    /** Classes whose names start like this are likely the program's own, and are read before its libraries'. */
    private final String ownPrefix;

    private ApiUse(String main) {
        int first = main.indexOf('/');
        ownPrefix = main.substring(0, Math.max(first, main.indexOf('/', first + 1)) + 1);
        own.add(main);
        seen.add(main);
    }

    static Api of(String mainClass, List<Path> classPath) {
        try (URLClassLoader finder = new URLClassLoader(ClassPathEntries.urls(classPath), null)) {
            Api found = new ApiUse(mainClass.replace('.', '/')).search(finder);
            return found != Api.AUTO
                    ? found
                    : finder.findResource("mpi/Cartcomm.class") != null ? Api.MPJ : Api.OPENMPI;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Api search(ClassLoader finder) {
        for (int read = 0; read < MOST_CLASSES && !(own.isEmpty() && others.isEmpty()); read++) {
            try (InputStream in = finder.getResourceAsStream((own.isEmpty() ? others : own).removeFirst() + ".class")) {
                Api found = in == null ? Api.AUTO : scan(ClassFile.of().parse(in.readAllBytes()));
                if (found != Api.AUTO) {
                    return found;
                }
            } catch (IOException | IllegalArgumentException unreadable) {
                // The rank's JVM says so, if it ever needs that class.
            }
        }
        return Api.AUTO;
    }

    private Api scan(ClassModel type) {
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof MethodRefEntry call) {
                String owner = call.owner().asInternalName();
                String name = call.name().stringValue();
                if (IN_BOTH.contains(owner) && !owner.equals("mpi/MPIException") && !NO_SIGN.contains(name)) {
                    return Character.isUpperCase(name.charAt(0)) ? Api.MPJ : Api.OPENMPI;
                }
            } else if (entry instanceof ClassEntry used) {
                String name = used.asInternalName();
                if (ONLY_IN_MPJ.contains(name)) {
                    return Api.MPJ;
                }
                if (!name.startsWith("java/") && !name.startsWith("[") && !IN_BOTH.contains(name) && seen.add(name)) {
                    boolean isOwn = ownPrefix.isEmpty() ? name.indexOf('/') < 0 : name.startsWith(ownPrefix);
                    (isOwn ? own : others).add(name);
                }
            }
        }
        return Api.AUTO;
    }
}
