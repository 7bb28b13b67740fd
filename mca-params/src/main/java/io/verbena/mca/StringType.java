package io.verbena.mca;

/** Free text. As in Open MPI, {@code ~/} at the start or after a colon stands for the home directory. */
final class StringType extends ValueType<String> {
    static final StringType INSTANCE = new StringType();

    private StringType() {
        super("text", "string");
    }

    @Override
    String parse(String text) {
        String home = text.contains("~/") ? System.getenv("HOME") : null;
        return home == null
                ? text
                : (":" + text).replace(":~/", ":" + home + "/").substring(1);
    }

    @Override
    String allowed() {
        return "text";
    }

    @Override
    String zero() {
        return "";
    }
}
