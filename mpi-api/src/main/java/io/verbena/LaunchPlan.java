package io.verbena;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings that {@link Ranks} has gathered. What is null is left to the moment of the launch. */
final class LaunchPlan {
    final int count;
    final Map<String, String> mca = new LinkedHashMap<>();
    final List<String> mpirunOptions = new ArrayList<>();
    final List<String> jvmOptions = new ArrayList<>();

    @Nullable
    Class<?> main;

    @Nullable
    InputStream input;

    @Nullable
    OutputStream out;

    @Nullable
    OutputStream err;

    LaunchPlan(int count) {
        this.count = count;
    }
}
