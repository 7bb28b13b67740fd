package io.verbena.mca.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** The names that mean something to Open MPI. A site's shared file may hold them, so they earn no warning. */
final class OpenMpiNames {
    private static final OpenMpiNames INSTANCE = new OpenMpiNames();

    private final Set<String> components = new HashSet<>();
    private final Set<String> parameters = new HashSet<>();

    /** The prefixes, with their last underscore, under which any name is Open MPI's. */
    private final List<String> areas = new ArrayList<>();

    private OpenMpiNames() {
        for (String line : readList().replace("\n ", " ").split("\n", -1)) {
            int colon = line.indexOf(": ");
            if (!line.startsWith("#") && colon > 0) {
                for (String prefix : words(line.substring(0, colon))) {
                    for (String ending : words(line.substring(colon + 1))) {
                        add(prefix, ending);
                    }
                }
            }
        }
    }

    static OpenMpiNames get() {
        return INSTANCE;
    }

    boolean isComponent(String framework, String name) {
        return components.contains(framework + "_" + name);
    }

    /** Tells whether a name that is not among ours is Open MPI's, and no slip of the finger. */
    boolean isParameter(String name, List<String> ours) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (parameters.contains(lower)) {
            return true;
        }
        for (String area : areas) {
            if ((lower + "_").startsWith(area)) {
                List<String> neighbours = new ArrayList<>();
                for (String our : ours) {
                    if (our.startsWith(area)) {
                        neighbours.add(our);
                    }
                }
                return Spelling.nearest(lower, neighbours, 2).isEmpty();
            }
        }
        return false;
    }

    private void add(String prefix, String ending) {
        if (prefix.startsWith("@")) {
            components.add(prefix.substring(1) + "_" + ending);
        } else if (ending.equals("*")) {
            areas.add(prefix + "_");
        } else {
            parameters.add(ending.equals(".") ? prefix : prefix + "_" + ending);
        }
    }

    private static List<String> words(String text) {
        List<String> words = new ArrayList<>(List.of(text.split(" ", -1)));
        words.removeAll(List.of(""));
        return words;
    }

    private static String readList() {
        try (InputStream in = OpenMpiNames.class.getResourceAsStream("open-mpi-names.txt")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
