package io.verbena.mca;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where {@link Log} lines go. The class is loaded with the first line, so a quiet job never loads slf4j. */
final class LogSink {
    private static final boolean SLF4J = hasProvider();

    private LogSink() {}

    static void write(String topic, int level, String text) {
        if (!SLF4J) {
            System.err.println(Log.origin() + " " + topic + ": " + text);
            return;
        }
        // The verbosity has already chosen the line; a level below INFO would be filtered a second time.
        Logger logger = LoggerFactory.getLogger("io.verbena." + topic);
        if (level == Log.WARN || level <= 0) {
            logger.warn(text);
        } else {
            logger.info(text);
        }
    }

    /** Asks without touching LoggerFactory, which complains on stderr when it finds no provider. */
    private static boolean hasProvider() {
        boolean provided = System.getProperty("slf4j.provider") != null
                || LogSink.class.getClassLoader().getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider")
                        != null;
        try {
            // An application's slf4j-api 1.x may come first on the class path; it lacks this method.
            return provided && Logger.class.getMethod("atInfo") != null;
        } catch (NoSuchMethodException | NoClassDefFoundError oldOrAbsent) {
            return false;
        }
    }
}
