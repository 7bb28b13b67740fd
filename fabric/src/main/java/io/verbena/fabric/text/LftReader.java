package io.verbena.fabric.text;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.LftSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads forwarding tables as OpenSM dumps them, or as {@code dump_fts} prints them. Entries for LIDs that the fabric
 * lacks are dropped.
 *
 * <pre>
 * Unicast lids [0-39] of switch Lid 8 guid 0x0000000000200000 ('sw0'):
 * 0x0004 001 # Channel Adapter portguid 0x0000000000100001: 'node0'
 * 39 lids dumped
 * </pre>
 */
public final class LftReader {
    private static final Pattern START =
            Pattern.compile("(?is)Unicast\\s+lids\\s.*?\\sguid\\s+0x(\\p{XDigit}{1,16})\\s.*");
    private static final Pattern ENTRY = Pattern.compile("0[xX](\\p{XDigit}{1,4})\\s+(\\d{1,3})(?!\\S)");
    private static final Pattern END = Pattern.compile("(?i)\\d+\\s+(valid\\s+)?lids\\s+dumped(\\s*#.*)?");
    private static final Pattern HEADING = Pattern.compile("(?i)Lid\\s+Out\\s+Destination|Port\\s+Info");

    private final LineReader lines;
    private final LftSet tables;
    private final boolean sameFabric;
    private final Map<Long, IbNode> switches;
    private final Set<Long> switchesSeen = new HashSet<>();

    private LftReader(LineReader lines, Fabric fabric, boolean sameFabric) {
        this.lines = lines;
        this.sameFabric = sameFabric;
        tables = new LftSet(fabric);
        switches = fabric.switches().stream().collect(Collectors.toMap(IbNode::guid, node -> node));
    }

    /**
     * Reads the tables of this very fabric.
     *
     * @throws FabricException if the file is cut off or malformed, or names a switch that the fabric lacks
     */
    public static LftSet read(Path file, Fabric fabric) throws IOException {
        return read(file, fabric, true);
    }

    /** Reads tables from before a change to the fabric, passing over the switches that have gone. */
    public static LftSet readEarlier(Path file, Fabric fabric) throws IOException {
        return read(file, fabric, false);
    }

    private static LftSet read(Path file, Fabric fabric, boolean sameFabric) throws IOException {
        try (LineReader lines = new LineReader(
                file, "Give this fabric's tables, whole: from fabric route, dump_fts or opensm-lfts.dump.")) {
            LftReader reader = new LftReader(lines, fabric, sameFabric);
            for (String line = lines.next(); line != null; line = lines.next()) {
                reader.readTable(line);
            }
            if (Collections.disjoint(reader.switchesSeen, reader.switches.keySet())) {
                throw lines.error("The file holds no table for any switch of the fabric.");
            }
            return reader.tables;
        }
    }

    private void readTable(String firstLine) throws IOException {
        IbNode node = switchOf(firstLine);
        String start = lines.where();
        BitSet lidsSeen = new BitSet();
        Matcher entry = ENTRY.matcher("");
        for (String line = lines.next(); line != null && !isStart(line); line = lines.next()) {
            if (entry.reset(line).lookingAt()) {
                int lid = Integer.parseInt(line, entry.start(1), entry.end(1), 16);
                int port = Integer.parseInt(line, entry.start(2), entry.end(2), 10);
                if (port > LftSet.NONE || lidsSeen.get(lid)) {
                    throw lines.error(
                            port > LftSet.NONE
                                    ? "No switch has a port " + port + "."
                                    : "LID " + lid + " is in this table twice.");
                }
                lidsSeen.set(lid);
                if (node != null && tables.hasLid(lid)) {
                    tables.set(node.index(), lid, port);
                }
            } else if (END.matcher(line).matches()) {
                return;
            } else if (!HEADING.matcher(line).matches()) {
                throw lines.unreadable(line);
            }
        }
        throw lines.error(
                "The table that starts at " + start + " is cut off: its last line, \"N lids dumped\", is missing.");
    }

    private static boolean isStart(String line) {
        return line.charAt(0) != '0' && START.matcher(line).matches();
    }

    private @Nullable IbNode switchOf(String line) {
        Matcher start = START.matcher(line);
        if (!start.matches()) {
            throw lines.unreadable(line);
        }
        long guid = HexFormat.fromHexDigitsToLong(start.group(1));
        if (!switchesSeen.add(guid)) {
            throw lines.error("This is the second table of the switch 0x" + start.group(1) + ".");
        }
        if (sameFabric && !switches.containsKey(guid)) {
            throw lines.error("The fabric has no switch 0x" + start.group(1) + ".");
        }
        return switches.get(guid);
    }
}
