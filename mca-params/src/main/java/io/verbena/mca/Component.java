package io.verbena.mca;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The light declaration of one component of a {@link Framework}, found by {@link java.util.ServiceLoader}.
 *
 * <p>Every declaration is loaded, even when its component is excluded. Keep it apart from the implementation: its
 * constructor, {@link #name}, {@link #synonyms} and {@link #parameters} must load none of the component's libraries.
 */
public interface Component {
    /** Returns the name in selection lists, such as {@code tcp}. */
    String name();

    /** Returns the other names that select this component. */
    default List<String> synonyms() {
        return List.of();
    }

    /** Tells whether a name is this component's own or one of its synonyms. */
    default boolean isCalled(String name) {
        return name().equalsIgnoreCase(name) || synonyms().contains(name);
    }

    /** Returns every parameter of this component. */
    List<Param<?>> parameters();

    /** Returns the rank among the framework's components; the highest comes first. */
    int priority(Settings settings);

    /** Says why the component cannot run on this host, if it cannot. Never asked of an excluded component. */
    default Optional<String> unavailable(Settings settings) {
        return Optional.empty();
    }

    /** Returns what ompi_info should add about the component on this host, by label: its library's version, say. */
    default Map<String, String> facts(Settings settings) {
        return Map.of();
    }

    /**
     * Checks what the types of the parameters cannot: a syntax of the component's own, or two settings that clash.
     * It runs once a job, before any rank starts, unless the component is excluded. It must not probe the host.
     *
     * @throws VerbenaException if the settings make no sense
     */
    default void check(Settings settings) {}
}
