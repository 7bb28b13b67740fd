package io.verbena.mca;

/**
 * Who set a value.
 *
 * @param kind the sort of source
 * @param place the path of a file, or the name of a variable or property; otherwise empty
 * @param line the line of a file, from 1; otherwise 0
 */
public record Source(Kind kind, String place, int line) {
    /** The source of a value that nobody set. */
    public static final Source DEFAULT = new Source(Kind.DEFAULT, "", 0);

    /** The sorts of source, weakest first. */
    public enum Kind {
        DEFAULT,
        SYSTEM_FILE,
        USER_FILE,
        AGGREGATE_FILE,
        TUNE_FILE,
        ENVIRONMENT,
        COMMAND_LINE,
        API,
        OVERRIDE_FILE
    }

    /** Tells whether the value came from a line of a file. */
    public boolean isFile() {
        return line > 0;
    }

    /** Returns the source in the words of ompi_info, such as {@code file (/etc/x.conf:3)}. */
    @Override
    public String toString() {
        return switch (kind) {
            case DEFAULT -> "default";
            case ENVIRONMENT -> "environment";
            case COMMAND_LINE -> "command line";
            case API -> "API";
            case OVERRIDE_FILE -> "override file (" + place + ":" + line + ")";
            case SYSTEM_FILE, USER_FILE, AGGREGATE_FILE, TUNE_FILE -> "file (" + place + ":" + line + ")";
        };
    }
}
