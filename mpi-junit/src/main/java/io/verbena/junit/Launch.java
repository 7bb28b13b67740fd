package io.verbena.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One way to launch a test class's job. Each method changes this object and returns it. */
public final class Launch {
    final String name;
    final Map<String, String> mca = new TreeMap<>();
    final Map<String, String> environment = new TreeMap<>();
    final List<String> jvmOptions = new ArrayList<>();

    /** Empty for the mpirun on the test's class path. */
    List<String> mpirun = List.of();

    Runnable precondition = () -> {};
    int slowdown = 1;
    boolean shared;
    boolean threadMultiple;

    /** Makes a launch by the mpirun on the test's class path. The name appears in reports. */
    public Launch(String name) {
        this.name = name;
    }

    /** Returns the name that appears in reports. */
    public String name() {
        return name;
    }

    /** Sets an MCA parameter. */
    public Launch mca(String parameter, String value) {
        mca.put(parameter, value);
        return this;
    }

    /** Sets a variable in mpirun's environment. */
    public Launch environment(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Adds an option for the ranks' JVMs. */
    public Launch jvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** Sets the words that run mpirun, with any wrapper or flags. The ranks must see this JVM's working directory. */
    public Launch mpirun(List<String> words) {
        mpirun = List.copyOf(words);
        return this;
    }

    /** Sets a check to run first. It may fail, or skip the class by an assumption. */
    public Launch requiring(Runnable check) {
        precondition = check;
        return this;
    }

    /** Multiplies every time limit, for a slow machine. */
    public Launch slowerBy(int factor) {
        slowdown = factor;
        return this;
    }

    /** Starts MPI at {@code THREAD_MULTIPLE} whatever a class asks for, so that more classes can share a job. */
    public Launch threadMultiple() {
        threadMultiple = true;
        return this;
    }

    /** Lets classes that ask for the same job run in one, which pays where a job is slow to start. */
    public Launch sharedBetweenClasses() {
        shared = true;
        return this;
    }
}
