package io.verbena.bench;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.ParamGroup;
import java.util.ArrayList;
import java.util.List;

/** Times, in a fresh rank, the reading of every source and the parsing of every parameter. See bench/parameter-cost. */
public final class ParameterCost {
    private ParameterCost() {}

    /** Prints the microseconds. Finding the declarations is left out: a rank of mpirun never does it. */
    public static void main(String[] args) throws ClassNotFoundException {
        // Whatever its parameters, a rank opens the library's jars and looks for its launcher.
        Class.forName("io.verbena.mca.VerbenaVersion");
        System.getenv("VERBENA_PMI_SOCKET");
        long start = System.nanoTime();
        Settings settings = Settings.load();
        long loaded = System.nanoTime();
        List<Param<?>> all = new ArrayList<>();
        for (ParamGroup group : Catalog.load().groups()) {
            all.addAll(group.parameters());
        }
        long declared = System.nanoTime();
        for (Param<?> param : all) {
            settings.get(param);
        }
        long end = System.nanoTime();
        System.out.println((loaded - start + end - declared) / 1000 + " us: " + (loaded - start) / 1000
                + " for the sources, " + (end - declared) / 1000 + " for " + all.size() + " values");
    }
}
