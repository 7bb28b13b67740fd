package io.verbena.fabric.text;

import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Writes forwarding tables as OpenSM dumps them, which is also how {@code opensm -R file -U} reads them. */
public final class LftWriter {
    private static final HexFormat HEX = HexFormat.of();
    private static final int PORT_COLUMN = "0x0000 ".length();

    private LftWriter() {}

    /** Writes every entry that is set. */
    public static void write(LftSet tables, OutputStream stream) throws IOException {
        // A LID's line is the same in every table but for the three digits of the port.
        List<IbPort> destinations = tables.fabric().destinations();
        int topLid = destinations.getLast().endLid() - 1;
        int[] lids = IntStream.rangeClosed(1, topLid).filter(tables::hasLid).toArray();
        byte[][] lines = new byte[topLid + 1][];
        for (IbPort destination : destinations) {
            for (int lid = destination.baseLid(); lid < destination.endLid(); lid++) {
                lines[lid] = bytes("0x" + HEX.toHexDigits((short) lid) + " 000 # " + typeOf(destination.node())
                        + " portguid 0x" + HEX.toHexDigits(destination.guid()) + ": '"
                        + destination.node().description() + "'\n");
            }
        }
        OutputStream out = new BufferedOutputStream(stream, 1 << 16);
        for (IbNode node : tables.fabric().switches()) {
            out.write(bytes("Unicast lids [0-" + topLid + "] of switch Lid "
                    + node.port(0).baseLid() + " guid 0x" + HEX.toHexDigits(node.guid()) + " ('" + node.description()
                    + "'):\n"));
            for (int lid : lids) {
                int port = tables.port(node.index(), lid);
                if (port != LftSet.NONE) {
                    lines[lid][PORT_COLUMN] = (byte) ('0' + port / 100);
                    lines[lid][PORT_COLUMN + 1] = (byte) ('0' + port / 10 % 10);
                    lines[lid][PORT_COLUMN + 2] = (byte) ('0' + port % 10);
                    out.write(lines[lid]);
                }
            }
            out.write(bytes(topLid + " lids dumped\n"));
        }
        out.flush();
    }

    private static String typeOf(IbNode node) {
        return switch (node.kind()) {
            case SWITCH -> "Switch";
            case ADAPTER, AGGREGATION -> "Channel Adapter";
            case ROUTER -> "Router";
        };
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
