package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** {@code reduceLocal} with each predefined operation on each type that MPI defines it for. */
final class ReductionSuite {
    static final String NAME = "reductions";

    private static final int BYTES = 16 << 10;
    private static final List<String> OPERATIONS =
            List.of("sum", "prod", "max", "min", "band", "bor", "bxor", "land", "lor", "lxor", "maxloc", "minloc");
    private static final List<String> TYPES = List.of(
            "byte",
            "char",
            "short",
            "int",
            "long",
            "float",
            "double",
            "boolean",
            "float_complex",
            "double_complex",
            "int2",
            "short_int",
            "long_int",
            "float_int",
            "double_int");

    private ReductionSuite() {}

    static Suite suite() {
        List<Row> rows = new ArrayList<>();
        for (String type : TYPES) {
            operationsOn(type).forEach(operation -> rows.add(row(operation, type)));
        }
        return new Suite(
                NAME,
                "reduceLocal of 16 KiB",
                1,
                Workload.KERNEL_SERIES,
                Contestant.verbena(""),
                List.of(Suites.VADER),
                rows);
    }

    private static List<String> operationsOn(String type) {
        return switch (type) {
            case "byte", "char", "short", "int", "long" -> OPERATIONS.subList(0, 10);
            case "float", "double" -> OPERATIONS.subList(0, 4);
            case "boolean" -> OPERATIONS.subList(7, 10);
            case "float_complex", "double_complex" -> OPERATIONS.subList(0, 2);
            default -> OPERATIONS.subList(10, 12);
        };
    }

    private static Row row(String operation, String type) {
        return new Row("local-" + operation + "-" + type + ":" + BYTES, operation + " of " + type, 1.1);
    }

    /** The ratios alone, by type and operation, in Markdown. */
    static String grid(Results results) {
        StringBuilder table = new StringBuilder("| direct buffers / arrays | " + String.join(" | ", OPERATIONS));
        table.append(" |\n|---").append("|--:".repeat(OPERATIONS.size())).append("|\n");
        for (String type : TYPES) {
            table.append(OPERATIONS.stream()
                    .map(operation -> cell(results, row(operation, type)))
                    .collect(Collectors.joining(" | ", "| " + type + " | ", " |\n")));
        }
        return table.toString();
    }

    private static String cell(Results results, Row row) {
        return results.rows().stream()
                .filter(measured -> measured.row().equals(row))
                .flatMap(measured -> results.suite().ours().stream()
                        .map(ours -> String.format(Locale.ROOT, "%.2f", measured.ratio(ours))))
                .collect(Collectors.joining("/"));
    }
}
