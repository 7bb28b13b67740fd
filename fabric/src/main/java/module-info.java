/** Computes and checks InfiniBand forwarding tables. */
module io.verbena.fabric {
    requires info.picocli;
    requires java.xml;
    requires static org.jspecify;

    opens io.verbena.fabric to
            info.picocli;
}
