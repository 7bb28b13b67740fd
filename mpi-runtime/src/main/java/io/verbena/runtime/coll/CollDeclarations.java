package io.verbena.runtime.coll;

import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import java.util.List;

/** Declares the {@code coll} framework. */
public final class CollDeclarations implements Declarations {
    static final Framework<CollComponent> COLL =
            Framework.of("coll", CollComponent.class, "Algorithms for collective operations.");

    /** Called by {@link java.util.ServiceLoader}. */
    public CollDeclarations() {}

    /** The framework, for components that ask whether they were requested, or log. */
    public static Framework<CollComponent> framework() {
        return COLL;
    }

    @Override
    public List<Framework<?>> frameworks() {
        return List.of(COLL);
    }
}
