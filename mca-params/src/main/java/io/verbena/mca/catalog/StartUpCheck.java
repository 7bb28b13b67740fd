package io.verbena.mca.catalog;

import io.verbena.mca.Declarations;
import io.verbena.mca.Log;
import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.util.List;

/** What rank 0 does with the settings on behalf of its job, during Init. */
public final class StartUpCheck implements Declarations {
    static final Param<List<String>> SHOW = Param.list("mpi_show_mca_params")
            .level(3)
            .help("Print the settings in force during Init: all, or those from any of default, file, api and enviro."
                    + " The last covers the command line too.");

    static final Param<String> SHOW_FILE = Param.string("mpi_show_mca_params_file")
            .level(3)
            .help("Write the output of mpi_show_mca_params to this file, which --tune can read back.");

    /** For the service loader. */
    public StartUpCheck() {}

    /**
     * Checks the settings that mpirun has not, prints the warnings, and serves {@code mpi_show_mca_params}.
     *
     * @throws VerbenaException if a value is not allowed
     */
    public static void run(Settings settings) {
        boolean unchecked = false;
        for (Setting setting : settings.winners()) {
            unchecked |= !settings.isFromLauncher(setting);
        }
        if (unchecked) {
            for (String warning : Validation.check(settings, StartUpCheck.class.getClassLoader())) {
                System.err.println(Log.origin() + " warning: " + warning);
            }
        }
        if (settings.isSet(SHOW)) {
            SettingsListing.show(settings, Catalog.load(), System.err);
        }
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(SHOW, SHOW_FILE);
    }

    @Override
    public void check(Settings settings) {
        SettingsListing.wantedSources(settings);
    }
}
