package io.verbena.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How one script of the manual is run, and what must come of it. Every command in it must succeed, and nothing may go to
 * standard error unless {@link #warns} expects it. The methods that describe it change this object and return it.
 */
final class Example implements Examples.Entry {
    static final String SCRIPT_FILE = "from-the-manual.sh";

    final String key;
    private final List<Runnable> needs = new ArrayList<>();
    private final Map<String, String> replacements = new LinkedHashMap<>();
    private final List<String> reasons = new ArrayList<>();
    private final List<String> out = new ArrayList<>();
    private final List<String> err = new ArrayList<>();
    private String before = "";
    private String runner = "source ./" + SCRIPT_FILE;
    private String after = "";

    Example(String key) {
        this.key = key;
    }

    /** Expects each regular expression to be found in standard output. */
    Example prints(String... patterns) {
        out.addAll(List.of(patterns));
        return this;
    }

    /** Allows standard error, and expects each regular expression to be found in it. */
    Example warns(String... patterns) {
        err.addAll(List.of(patterns));
        return this;
    }

    /** Checks first that a test bed is there. */
    Example needs(Runnable requirement) {
        needs.add(requirement);
        return this;
    }

    /** Runs shell commands first, in the same shell, to provide what the page takes for granted. */
    Example given(String commands) {
        before = commands;
        return this;
    }

    /** Runs shell commands afterwards, in the same shell, to look at what the script has left. */
    Example then(String commands) {
        after = commands;
        return this;
    }

    /** Hands the script, which is in {@link #SCRIPT_FILE}, to a command such as sbatch. */
    Example runBy(String command) {
        runner = command;
        return this;
    }

    /** Departs from the page's text, which must hold the words to replace. */
    Example replacing(String words, String replacement, String reason) {
        replacements.put(words, replacement);
        reasons.add(reason);
        return this;
    }

    void requireTestBed() {
        needs.forEach(Runnable::run);
    }

    String adapt(String script) {
        String adapted = script;
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
            assertThat(adapted).as("words to replace, since %s", reasons).contains(replacement.getKey());
            adapted = adapted.replace(replacement.getKey(), replacement.getValue());
        }
        return adapted;
    }

    String shellCommands() {
        return String.join("\n", before, runner, after);
    }

    void check(Result result) {
        assertThat(result.status()).as("%s", result).isZero();
        if (err.isEmpty()) {
            result.assertHealthy();
        }
        out.forEach(pattern -> assertThat(result.out()).containsPattern(Pattern.compile(pattern, Pattern.MULTILINE)));
        err.forEach(pattern -> assertThat(result.err()).containsPattern(Pattern.compile(pattern, Pattern.MULTILINE)));
    }
}
