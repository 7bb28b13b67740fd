package io.verbena.launcher.job;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.IntConsumer;

/** Catches signals. The JDK's only way to do so is reached by reflection, since javac always warns of it. */
final class Signals {
    private Signals() {}

    /**
     * Has an action run, with the signal's number, each time that it comes.
     *
     * @throws IllegalArgumentException if there is no such signal, or the JVM keeps it for itself
     */
    static void handle(String name, IntConsumer action) {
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
