package io.verbena.runtime.diagnosis;

import io.verbena.platform.report.RankState;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import io.verbena.spi.progress.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** In checking mode, what the application leaves unfinished at Finalize. Use with the progress token held. */
public final class LeakCheck {
    private static final int MOST_LINES = 10;

    private final Instance instance;
    private final WaitDescriptions descriptions;
    private final Map<String, Integer> requests = new TreeMap<>();

    public LeakCheck(Instance instance, Communicators communicators) {
        this.instance = instance;
        descriptions = new WaitDescriptions(instance, communicators);
    }

    /** Shows one warning, if there is anything to show, given the requests that no wait or test has completed. */
    public void warn(Map<Operation, CallSite> unfinished) {
        unfinished.forEach((operation, started) -> {
            RankState.Line purpose = descriptions.describe(": ", operation.purpose());
            requests.merge(started + (purpose == null ? "" : purpose.plain()), 1, Integer::sum);
        });
        instance.engine().poll();
        List<String> lines = new ArrayList<>();
        requests.entrySet().stream()
                .limit(MOST_LINES)
                .forEach(entry ->
                        lines.add("pending: " + (entry.getValue() == 1 ? "a request" : entry.getValue() + " requests")
                                + " of " + entry.getKey()));
        if (requests.size() > MOST_LINES) {
            lines.add("pending: requests of " + (requests.size() - MOST_LINES) + " more kinds");
        }
        descriptions.unmatched().forEach(line -> lines.add(line.plain()));
        if (!lines.isEmpty()) {
            instance.context()
                    .warn("Finalize finds unfinished communication in rank "
                            + instance.context().self().rank() + ".\n  "
                            + String.join("\n  ", lines)
                            + "\n  Fix:   Wait for or free every request, and receive every message, before Finalize.");
        }
    }
}
