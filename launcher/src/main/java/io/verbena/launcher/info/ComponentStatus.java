package io.verbena.launcher.info;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.Catalog;
import java.util.List;

/**
 * Whether a component could take part in a job on this host.
 *
 * @param status {@code available}, {@code excluded} or {@code unavailable}
 * @param reason why it could not; otherwise empty
 */
record ComponentStatus(String status, String reason) {
    /** Probes a component, unless it is excluded. */
    static ComponentStatus of(Framework<?> framework, Component component, Catalog catalog, Settings settings) {
        if (!catalog.selection(framework, settings).allows(component)) {
            Param<List<String>> list = framework.selection();
            return new ComponentStatus(
                    "excluded", list + " = " + settings.text(list) + ", from " + settings.source(list));
        }
        return component
                .unavailable(settings)
                .map(reason -> new ComponentStatus("unavailable", reason))
                .orElse(new ComponentStatus("available", ""));
    }

    boolean isAvailable() {
        return reason.isEmpty();
    }
}
