package io.verbena.runtime.dynamic;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a caller needs of a port, written {@code verbena/KEY/HOST/TCP-PORT/ADDRESS,ADDRESS}. It holds no space.
 *
 * @param key in hexadecimal; whoever knows it may connect
 */
record PortName(String key, String host, int port, List<InetAddress> addresses) {
    static final int KEY_BYTES = 16;

    static PortName parse(@Nullable String text) {
        String[] fields = String.valueOf(text).trim().split("/", -1);
        try {
            if (fields.length == 5
                    && fields[0].equals("verbena")
                    && HexFormat.of().parseHex(fields[1]).length == KEY_BYTES) {
                return new PortName(
                        fields[1],
                        fields[2],
                        Objects.checkIndex(Integer.parseInt(fields[3]), 1 << Short.SIZE),
                        Stream.of(fields[4].split(",", -1))
                                .map(InetAddress::ofLiteral)
                                .toList());
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw malformed(text);
        }
        throw malformed(text);
    }

    private static MpiError malformed(@Nullable String text) {
        return new MpiError(
                ErrorClass.PORT, "\"" + text + "\" is not a port name; pass the whole of what openPort returned");
    }

    String text() {
        return String.join(
                "/",
                "verbena",
                key,
                host,
                Integer.toString(port),
                addresses.stream().map(InetAddress::getHostAddress).collect(Collectors.joining(",")));
    }

    /** For messages, which must not show the key. */
    @Override
    public String toString() {
        return "port " + port + " on host " + host;
    }
}
