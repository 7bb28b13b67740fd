package io.verbena.system.manual;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A page's scripts, each paired with its entry in {@link Examples}.
 *
 * @param gaps each script that has no entry, and each entry that has no script
 */
record PagePlan(Page page, List<Step> steps, List<String> gaps) {
    record Step(String script, Example example) {}

    static PagePlan of(Page page, List<Examples.Entry> entries) {
        List<Step> steps = new ArrayList<>();
        List<String> gaps = new ArrayList<>();
        Set<Examples.Entry> used = new HashSet<>();
        for (String written : page.scripts()) {
            Optional<Examples.Entry> elsewhere = entries.stream()
                    .filter(entry ->
                            entry instanceof Examples.RunBy other && written.contains(other.words()) && other.exists())
                    .findFirst();
            if (elsewhere.isPresent()) {
                used.add(elsewhere.get());
                continue;
            }
            String script = withoutCommandsNotRun(written, entries, used);
            if (script.lines().allMatch(line -> command(line).isEmpty())) {
                continue;
            }
            Optional<Example> example = entries.stream()
                    .filter(entry -> entry instanceof Example candidate && script.contains(candidate.key))
                    .map(Example.class::cast)
                    .findFirst();
            example.ifPresent(used::add);
            example.ifPresentOrElse(
                    found -> steps.add(new Step(script, found)),
                    () -> gaps.add(page.name() + " has a command with no entry in Examples.java: " + script));
        }
        for (Examples.Entry entry : entries) {
            if (!used.contains(entry)) {
                Object stale = entry instanceof Example example ? example.key : entry;
                gaps.add(page.name() + " has no command for this entry in Examples.java: " + stale);
            }
        }
        page.programs().keySet().stream()
                .map(program -> program + ".java")
                .filter(file -> page.scripts().stream().noneMatch(script -> script.contains(file)))
                .forEach(file -> steps.add(new Step("mpirun -np 4 " + file, new Example(file))));
        return new PagePlan(page, steps, gaps);
    }

    private static String withoutCommandsNotRun(String script, List<Examples.Entry> entries, Set<Examples.Entry> used) {
        List<String> kept = new ArrayList<>();
        for (String line : script.lines().toList()) {
            entries.stream()
                    .filter(entry -> entry instanceof Examples.NotRun notRun
                            && command(line).matches(notRun.pattern()))
                    .findFirst()
                    .ifPresentOrElse(used::add, () -> kept.add(line));
        }
        return String.join("\n", kept);
    }

    private static String command(String line) {
        return line.replaceFirst("(^|\\s)#.*", "").strip();
    }
}
