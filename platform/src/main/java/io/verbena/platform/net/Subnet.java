package io.verbena.platform.net;

import java.math.BigInteger;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** An address, and how many of its leading bits name its network. */
public record Subnet(InetAddress address, int prefixLength) {
    /** Reads CIDR notation, without asking a name server; null if the text is anything else. */
    public static @Nullable Subnet parse(String text) {
        int slash = text.indexOf('/');
        String literal = text.substring(0, Math.max(slash, 0));
        // InetAddress would read 10.1 as 10.0.0.1.
        if (!literal.contains(":") && literal.split("\\.", -1).length != 4) {
            return null;
        }
        try {
            InetAddress address = InetAddress.ofLiteral(literal);
            int bits = Integer.parseInt(text.substring(slash + 1));
            return bits >= 0 && bits <= address.getAddress().length * Byte.SIZE ? new Subnet(address, bits) : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    public boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        int hostBits = ours.length * Byte.SIZE - prefixLength;
        return ours.length == theirs.length
                && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength() <= hostBits;
    }

    @Override
    public String toString() {
        return address.getHostAddress() + "/" + prefixLength;
    }
}
