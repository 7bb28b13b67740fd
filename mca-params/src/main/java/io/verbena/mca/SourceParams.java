package io.verbena.mca;

import java.util.List;

/** The parameters that steer the reading of all the others. */
public final class SourceParams implements Declarations {
    /** Whether to keep quiet when a value loses to the override file. */
    public static final Param<Boolean> SUPPRESS_OVERRIDE_WARNING = Param.bool("mca_base_suppress_override_warning")
            .level(2)
            .readOnly()
            .help("Keep quiet when a setting loses to the override file.");

    static final Param<List<String>> FILES = Param.list("mca_base_param_files")
            .deprecatedSynonym("mca_param_files")
            .level(2)
            .readOnly()
            .help("Files to read in place of the user's and the installation's; the first wins. \"none\" turns those"
                    + " and the override file off. It has no effect inside a file.");

    static final Param<List<String>> TUNE_FILES =
            Param.list("mca_base_envar_file_prefix").level(3).readOnly().help("The files of --tune; the first wins.");

    static final Param<List<String>> AGGREGATE_FILES = Param.list("mca_base_param_file_prefix")
            .level(3)
            .readOnly()
            .help("The files of -am, separated by colons or commas; the first wins.");

    static final Param<String> SEARCH_PATH = Param.string("mca_base_param_file_path")
            .level(3)
            .readOnly()
            .help("Colon list of the folders in which to look for --tune and -am files. If it is not set, they are"
                    + " etc/amca-param-sets of the installation, then the working directory.");

    static final Param<String> EXPORTS = Param.string("mca_base_env_list")
            .level(3)
            .readOnly()
            .help("Variables that mpirun exports to every rank, as with -x. For example A=1;B.");

    static final Param<String> EXPORT_DELIMITER = Param.string("mca_base_env_list_delimiter")
            .defaultValue(";")
            .level(3)
            .readOnly()
            .help("The character between the items of mca_base_env_list.");

    /** For the service loader. */
    public SourceParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                FILES, TUNE_FILES, AGGREGATE_FILES, SEARCH_PATH, EXPORTS, EXPORT_DELIMITER, SUPPRESS_OVERRIDE_WARNING);
    }
}
