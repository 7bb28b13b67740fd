package io.verbena.launcher.daemon;

import io.verbena.mca.Settings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** Catches signals. The JDK's only way to do so is reached by reflection, since javac always warns of it. */
public final class Signals {
    static final List<String> FORWARDABLE = List.of(
            "TSTP", "CONT", "USR1", "USR2", "ABRT", "ALRM", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",
            "PWR", "SYS", "TRAP");

    private Signals() {}

    /** The names of the signals that the settings forward. */
    public static List<String> forwarded(Settings settings) {
        List<String> names = new ArrayList<>();
        for (String item : settings.get(LaunchParams.FORWARDED_SIGNALS)) {
            String name = item.toUpperCase(Locale.ROOT).replace("SIG", "");
            if (FORWARDABLE.contains(name)) {
                names.add(name);
            } else if (!name.equals("NONE")) {
                throw settings.invalid(
                        LaunchParams.FORWARDED_SIGNALS, "none, or a list of " + String.join(", ", FORWARDABLE));
            }
        }
        if (names.contains("TSTP") && !names.contains("CONT")) {
            names.add("CONT");
        }
        return names;
    }

    /** Whether a signal stops or continues a process, which a scheduler does to all of a job's, as often as it likes. */
    public static boolean isJobControl(String name) {
        return name.equals("TSTP") || name.equals("CONT");
    }

    /**
     * Has an action run, with the signal's number, each time that it comes.
     *
     * @throws IllegalArgumentException if there is no such signal, or the JVM keeps it for itself
     */
    public static void handle(String name, IntConsumer action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            int number = (Integer) signalType.getMethod("getNumber").invoke(signal);
            InvocationHandler handler = (_, _, _) -> {
                action.accept(number);
                return null;
            };
            signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(
                            null,
                            signal,
                            Proxy.newProxyInstance(
                                    Signals.class.getClassLoader(), new Class<?>[] {handlerType}, handler));
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(name, e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK lacks the module jdk.unsupported", e);
        }
    }
}
