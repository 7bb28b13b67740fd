package io.verbena.launcher.info;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.ParamGroup;

/** The layout of ompi_info's output: for people or for scripts, each as Open MPI has it. */
interface InfoFormat {
    /** Prints a fact, which has a label for people and a key for scripts. */
    void fact(String label, String key, String value);

    /** Prints that a component is installed. */
    void component(String framework, String name, String version);

    /** Prints whether a component can run, and if not, why. */
    void status(String framework, String name, ComponentStatus status);

    /** Prints a parameter with its value in force. */
    void parameter(ParamGroup group, Param<?> param, Settings settings);

    /** Prints advice that a script has no use for. */
    void hint(String text);
}
