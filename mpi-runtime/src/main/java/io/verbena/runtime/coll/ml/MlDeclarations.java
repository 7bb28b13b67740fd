package io.verbena.runtime.coll.ml;

import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.runtime.coll.bcol.BcolComponent;
import io.verbena.runtime.coll.sbgp.SbgpComponent;
import java.util.List;

/** Declares the two frameworks under {@code ml}. */
public final class MlDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public MlDeclarations() {}

    @Override
    public List<Framework<?>> frameworks() {
        return List.of(SbgpComponent.FRAMEWORK, BcolComponent.FRAMEWORK);
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(Levels.SUBGROUPS, Levels.BCOLS);
    }
}
