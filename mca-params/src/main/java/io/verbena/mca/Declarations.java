package io.verbena.mca;

import java.util.List;

/**
 * A service by which a module makes its frameworks, and its parameters that belong to no component, known to
 * validation, ompi_info and MPI_T. List the class in {@code META-INF/services/io.verbena.mca.Declarations}.
 */
public interface Declarations {
    /** Returns the module's frameworks. */
    default List<Framework<?>> frameworks() {
        return List.of();
    }

    /** Returns the module's parameters that belong to no component. */
    default List<Param<?>> parameters() {
        return List.of();
    }

    /** Checks what the types of the module's parameters cannot, as {@link Component#check} does. */
    default void check(Settings settings) {}
}
