package io.verbena.bench;

import io.verbena.bench.kernel.Kernels;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A program that exists in Java and in C, and how to read its times. */
enum Workload {
    KERNELS("c/kernels") {
        @Override
        List<String> java(Path root, String storage) {
            return List.of(
                    "java", "-cp", root.resolve("bench/target/bench.jar").toString(), Kernels.class.getName(), storage);
        }

        @Override
        List<String> arguments(List<Row> rows) {
            return rows.stream().map(Row::spec).toList();
        }

        @Override
        Pattern result(Row row) {
            return Pattern.compile("(?m)^" + Pattern.quote(row.spec()) + " (\\S+) (\\S+) (\\S+)$");
        }
    },
    /** Takes one row, {@code heat:SIZE:STEPS}. */
    HEAT("c/heat.c") {
        @Override
        List<String> java(Path root, String storage) {
            return List.of(root.resolve("examples/Heat.java").toString());
        }

        @Override
        List<String> arguments(List<Row> rows) {
            String[] parts = rows.getFirst().spec().split(":", -1);
            return List.of("--size", parts[1], "--steps", parts[2]);
        }

        @Override
        Pattern result(Row row) {
            return Pattern.compile("Solved in (\\S+) s");
        }
    };

    /** The twin's source file, or its folder of them, under {@code bench}. */
    final String source;

    Workload(String source) {
        this.source = source;
    }

    abstract List<String> java(Path root, String storage);

    abstract List<String> arguments(List<Row> rows);

    /** Finds a row's seconds in the output, as group 1. Groups 2 and 3, if there are such, are the range of hops. */
    abstract Pattern result(Row row);
}
