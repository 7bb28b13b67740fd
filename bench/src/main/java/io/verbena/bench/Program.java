package io.verbena.bench;

import io.verbena.bench.program.ConjugateGradient;
import io.verbena.bench.program.SpectralDiffusion;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A whole program that exists in Java and in C. */
enum Program {
    HEAT("Heat, 1,024² cells, 20,000 steps", "--size 1024 --steps 20000", "Mean temperature", 1.25),
    CG("conjugate gradient, 160³ unknowns", "160", "Answer:", 1.1),
    FFT("3-D FFT, 256³ points, 40 steps there and back", "256 40", "The field is right", 1.1);

    private final String label;
    private final String arguments;
    private final String answerStart;
    private final double target;

    Program(String label, String arguments, String answerStart, double target) {
        this.label = label;
        this.arguments = arguments;
        this.answerStart = answerStart;
        this.target = target;
    }

    static Program of(Row row) {
        return valueOf(row.spec().toUpperCase(Locale.ROOT));
    }

    /** Its spec is also the name of the twin in {@code bench/c}. */
    Row row() {
        return new Row(name().toLowerCase(Locale.ROOT), label, target);
    }

    List<String> java(Path root) {
        return switch (this) {
            case HEAT -> List.of(root.resolve("examples/Heat.java").toString());
            case CG -> Jobs.java(root, ConjugateGradient.class);
            case FFT -> Jobs.java(root, SpectralDiffusion.class);
        };
    }

    List<String> arguments() {
        return List.of(arguments.split(" "));
    }

    /** What every contestant must print alike. The FFT's error is left out, since libraries round their sines differently. */
    String answerIn(String output) {
        String line = output.lines()
                .filter(each -> each.startsWith(answerStart))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(label + " gave no answer:\n" + output));
        return this == FFT ? answerStart : line;
    }
}
