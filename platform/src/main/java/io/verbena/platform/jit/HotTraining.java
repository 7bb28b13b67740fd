package io.verbena.platform.jit;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;

/** The part of a training run that has the {@link Hot} methods recorded in the AOT cache. */
public final class HotTraining {
    private HotTraining() {}

    /**
     * Under {@code -Xcomp}, looking a method up compiles it. So the cache learns of every transport's methods with no
     * device at hand, and of no profile that could mislead C2 about a real program.
     */
    public static void compile(Path classes, Path methods) throws IOException, ReflectiveOperationException {
        HandleShapes.link();
        for (String name : Files.readAllLines(classes)) {
            Class.forName(name);
        }
        for (String line : Files.readAllLines(methods)) {
            String[] words = line.split(" ", -1);
            Class<?> holder = Class.forName(words[0]);
            MethodType type = MethodType.fromMethodDescriptorString(words[2], holder.getClassLoader());
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(holder, MethodHandles.lookup());
            // Reflection would load every type that the class mentions, and the cache would then hold a transport's
            // libraries.
            try {
                lookup.findVirtual(holder, words[1], type);
            } catch (IllegalAccessException | NoSuchMethodException isStatic) {
                lookup.findStatic(holder, words[1], type);
            }
        }
    }
}
