package io.verbena.mca.catalog;

import io.verbena.mca.Component;
import io.verbena.mca.Param;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one component, or the ones of a framework that belong to no component.
 *
 * @param framework the framework's name, or the first word of the parameters' names where there is no framework
 * @param name the component's name, or {@code base}
 * @param component the component, if the group is one's
 * @param parameters the declarations
 */
public record ParamGroup(
        String framework, String name, @Nullable Component component, List<Param<?>> parameters) {
    /** The name of a framework's own group. */
    public static final String BASE = "base";

    /** Tells whether a name is the group's own or a synonym of its component. */
    public boolean isCalled(String other) {
        return component == null ? name.equals(other) : component.isCalled(other);
    }
}
