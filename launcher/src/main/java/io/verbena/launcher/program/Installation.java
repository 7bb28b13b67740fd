package io.verbena.launcher.program;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** This copy of Verbena, as the scripts in {@code bin/} describe it. Without them, as in a Maven project, it is empty. */
public final class Installation {
    private static final String KEPT = "VERBENA_KEPT_";

    /** The variables from which a JVM takes options. */
    public static final List<String> JVM_VARIABLES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    /** The last two are copies of the APIs, under the names that users' scripts know. */
    private static final List<String> NOT_FOR_RANKS =
            List.of("launcher.jar", "fabric.jar", "picocli.jar", "mpi.jar", "mpj.jar");

    private Installation() {}

    /** The directory that holds {@code bin}, or "". */
    public static String home() {
        return System.getProperty("verbena.home", "");
    }

    public static String jdk() {
        return System.getProperty("java.home");
    }

    /** Gives the variables that the scripts kept from the launcher's own JVM their names back. */
    public static void restoreVariables(Map<String, String> environment) {
        for (String name : JVM_VARIABLES) {
            String value = environment.remove(KEPT + name);
            if (value != null) {
                environment.put(name, value);
            }
        }
    }

    /**
     * Puts the library round an application's class path or module path: Verbena's own jars before it, and those of third parties
     * after it, so that the application's own version of a library wins.
     */
    static String around(String application, Api api) {
        List<String> path = new ArrayList<>(ownJars(api));
        // An AOT cache serves the class paths that begin with the one that it was trained on.
        if (!Boolean.getBoolean("verbena.training")) {
            path.add(application);
            path.addAll(jars(false));
        }
        return String.join(":", path);
    }

    /** How many jars of third parties {@link #around} puts at the end. */
    static int libraryJars() {
        return Boolean.getBoolean("verbena.training") ? 0 : jars(false).size();
    }

    /** Verbena's own jars that a rank uses. */
    static List<String> ownJars(Api api) {
        List<String> jars = jars(true);
        jars.remove(System.getProperty("verbena.lib") + "/" + api.other().jar());
        return jars;
    }

    /** What mpijava starts need not be a rank, and may launch some. */
    private static boolean mayLaunch() {
        return Boolean.getBoolean("verbena.mayLaunch");
    }

    private static List<String> jars(boolean own) {
        String lib = System.getProperty("verbena.lib");
        String[] names = lib == null ? null : new File(lib).list();
        List<String> jars = new ArrayList<>();
        for (String name : new TreeSet<>(names == null ? List.of() : Arrays.asList(names))) {
            if (name.endsWith(".jar")
                    && (!NOT_FOR_RANKS.contains(name) || (name.equals("launcher.jar") && mayLaunch()))
                    && own
                            == (name.startsWith("mca-")
                                    || name.startsWith("platform")
                                    || name.startsWith("mpi-")
                                    || name.startsWith("btl-")
                                    || name.startsWith("coll-")
                                    || name.startsWith("pml-"))) {
                jars.add(lib + "/" + name);
            }
        }
        return jars;
    }
}
