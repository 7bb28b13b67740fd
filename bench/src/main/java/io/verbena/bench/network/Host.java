package io.verbena.bench.network;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What {@link HostSurvey} has said of one host. */
final class Host {
    /** A line for the report. */
    static final String FACT = "fact";

    /** A transport, and a port or interface that it can use. */
    static final String PORT = "port";

    /** An RDMA port, and its state. */
    static final String INACTIVE = "inactive";

    /** An interface, and one of its addresses. */
    static final String ADDRESS = "address";

    /** A parameter, and the bytes at which it may change the protocol. */
    static final String THRESHOLD = "threshold";

    private final String name;
    private final Map<String, Set<String>> said = new HashMap<>();

    Host(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    Host add(String word, String text) {
        said.computeIfAbsent(word, _ -> new LinkedHashSet<>()).add(text);
        return this;
    }

    Set<String> said(String word) {
        return said.getOrDefault(word, Set.of());
    }

    /** The second halves of the lines whose first half starts so. */
    Stream<String> said(String word, String start) {
        return said(word).stream()
                .filter(text -> text.startsWith(start))
                .map(text -> text.substring(text.indexOf(' ') + 1));
    }
}
