package io.verbena.runtime.diagnosis;

import io.verbena.runtime.progress.CallSite;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/** This process's threads at one moment: whose they are, and what they do. What is not known counts as the application's. */
final class ThreadCensus {
    static final String OURS = "verbena-";

    private static final StackTraceElement[] NO_STACK = {};

    private final Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
    private @Nullable List<VirtualThreads.Entry> virtual;

    /** Of platform threads. */
    Map<Thread, StackTraceElement[]> stacks() {
        return stacks;
    }

    StackTraceElement[] stackOf(Thread thread) {
        return stacks.getOrDefault(thread, NO_STACK);
    }

    /** The platform threads that run the application's code, or may come to, oldest first. */
    List<Thread> applications() {
        return stacks.keySet().stream()
                .filter(thread -> !isOurs(thread) && !isJvms(thread) && thread.isAlive())
                .sorted(Comparator.comparingLong(Thread::threadId))
                .toList();
    }

    /** The application's and Verbena's. */
    List<VirtualThreads.Entry> virtual() {
        if (virtual == null) {
            // The JDK starts this thread along with the first virtual one.
            virtual = named("VirtualThread-unblocker").isEmpty() ? List.of() : VirtualThreads.list();
        }
        return virtual;
    }

    List<Thread> named(String name) {
        return stacks.keySet().stream()
                .filter(thread -> thread.getName().equals(name))
                .toList();
    }

    static boolean isOurs(Thread thread) {
        return thread.getName().startsWith(OURS);
    }

    private boolean isJvms(Thread thread) {
        String name = thread.getName();
        if (name.startsWith("process reaper (pid")) {
            // The end of a child process may start a callback.
            return false;
        }
        if (thread.getClass().getName().equals("jdk.internal.misc.CarrierThread")) {
            return true;
        }
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool().isQuiescent();
        }
        if (name.equals("ForkJoinPool.commonPool-delayScheduler")) {
            return ForkJoinPool.commonPool().getDelayedTaskCount() == 0;
        }
        ThreadGroup group = thread.getThreadGroup();
        boolean ofSystem = group != null && group.getParent() == null;
        return name.equals("DestroyJavaVM")
                || isIn(thread, "java.lang.Shutdown", "exit")
                || (name.endsWith("-delayScheduler")
                        && group != null
                        && group.getName().equals("CarrierThreads"))
                || name.startsWith("JFR ")
                || thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")
                || (ofSystem && Arrays.stream(stackOf(thread)).allMatch(ThreadCensus::isJdks));
    }

    private static boolean isJdks(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }

    /** Whether it runs, and not merely in a system call that waits for input or a child. */
    boolean computes(Thread thread) {
        StackTraceElement[] stack = stackOf(thread);
        if (thread.getState() != Thread.State.RUNNABLE || stack.length == 0) {
            return false;
        }
        String top = stack[0].getClassName();
        return !stack[0].isNativeMethod()
                || !(top.startsWith("sun.nio.") || top.startsWith("java.io.") || top.startsWith("java.lang.Process"));
    }

    boolean sleeps(Thread thread) {
        return isIn(thread, "java.lang.Thread", "sleep");
    }

    /** Whether it is a thread of a pool or a timer that has no task, now or for later. */
    boolean isUnemployed(Thread thread) {
        boolean untimed = thread.getState() == Thread.State.WAITING;
        if (isIn(thread, "java.util.concurrent.ThreadPoolExecutor", "getTask")) {
            return untimed
                    || !isIn(thread, "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", "take");
        }
        return untimed
                && isIn(thread, "java.util.TimerThread", "mainLoop")
                && Arrays.stream(stackOf(thread)).allMatch(ThreadCensus::isJdks);
    }

    boolean isIn(Thread thread, String className, String method) {
        return Arrays.stream(stackOf(thread))
                .anyMatch(frame -> frame.getClassName().equals(className)
                        && frame.getMethodName().equals(method));
    }

    /** Whether a thread sleeps or yields right now. */
    static boolean rests(Thread thread) {
        if (thread.getState() == Thread.State.TIMED_WAITING) {
            return true;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0
                && stack[0].getMethodName().startsWith("yield")
                && CallSite.of(stack).call().isEmpty();
    }
}
