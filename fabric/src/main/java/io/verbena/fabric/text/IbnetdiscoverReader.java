package io.verbena.fabric.text;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the output of {@code ibnetdiscover}. Each cable appears twice, once from each end, and the two must agree; that
 * is also how a file that ends early shows.
 *
 * <pre>
 * sysimgguid=0x200000
 * switchguid=0x200000(200000)
 * Switch  8 "S-0000000000200000"          # "sw0" base port 0 lid 8 lmc 0
 * [1]     "H-0000000000100000"[1](100001) # "node0" lid 4 4xSDR
 *
 * Ca      1 "H-0000000000100000"          # "node0"
 * [1](100001) "S-0000000000200000"[1]     # lid 4 lmc 2 "sw0" lid 8 4xSDR
 * </pre>
 *
 * <p>Descriptions are not escaped, so one runs from the comment's first quote to its last.
 */
public final class IbnetdiscoverReader {
    private static final int MOST_SWITCHES = 8192;

    private static final String AGGREGATION_NODE = "Mellanox Technologies Aggregation Node";
    private static final long MELLANOX = 0x2c9;
    private static final long AGGREGATION_DEVICE = 0xcf09;
    private static final String HEX = "\\p{XDigit}{1,16}";
    private static final String NAME = "\"[SHR]-(?<guid>" + HEX + ")\"";
    private static final String ADDRESS = "lid (?<lid>\\d{1,9}) lmc (?<lmc>\\d{1,9})";
    private static final String HEAD = " (?<ports>\\d{1,9}) " + NAME + "\\s*#\\s*\"(?<text>.*)\"";
    private static final String EXTERNAL = "(?:\\[ext \\d+])?\\s*";
    private static final String NEAR = "\\[(?<port>\\d{1,9})]" + EXTERNAL;
    private static final String FAR =
            NAME + "\\[(?<farPort>\\d{1,9})]" + EXTERNAL + "(?:\\((?<farGuid>" + HEX + ")\\))?\\s*";
    private static final String FAR_LID = "\".*\" lid (?<farLid>\\d{1,9})(?:\\s[^\"]*)?";

    private static final Pattern SWITCH =
            pattern("Switch" + HEAD + " (?:base|enhanced) port 0 " + ADDRESS + "(?:\\s*#[^\"]*)?");
    private static final Pattern HOST = pattern("(?<kind>Ca|Hca|Rt)" + HEAD + "[^\"]*");
    private static final Pattern SWITCH_PORT = pattern(NEAR + FAR + "(?:#\\s*" + FAR_LID + ")?");
    private static final Pattern HOST_PORT =
            pattern(NEAR + "\\((?<portGuid>" + HEX + ")\\)\\s*" + FAR + "#\\s*" + ADDRESS + " " + FAR_LID);
    private static final Pattern IDENTITY =
            pattern("(?<key>vendid|devid|(?:sysimg|switch|ca|rt)guid)\\s*=\\s*0x(?<guid>" + HEX + ")(?:\\((?<portGuid>"
                    + HEX + ")\\))?\\s*(?:#.*)?");

    /** What --grouping adds. */
    private static final Pattern HEADING = pattern("Chassis \\d.*|Non-Chassis Nodes|Hostname:.*");

    /** One end's account of a cable. The LID and port GUID of the far end may be missing. */
    private record PortLine(
            long node,
            int port,
            @Nullable String lid,
            @Nullable String guid,
            String where) {}

    private final LineReader lines;
    private final Map<Long, IbNode> nodes = new LinkedHashMap<>();
    private final List<IbNode> switches = new ArrayList<>();
    private final Map<IbPort, PortLine> portLines = new LinkedHashMap<>();
    private final Map<Long, IbPort> portsByGuid = new HashMap<>();
    private final IbPort[] owners = new IbPort[Fabric.MAX_LID + 1];

    /** What the lines before a node's own line have said of it. */
    private final Map<String, Long> identity = new HashMap<>();

    private @Nullable IbNode current;

    private IbnetdiscoverReader(LineReader lines) {
        this.lines = lines;
    }

    /**
     * Reads a file.
     *
     * @throws FabricException if it is cut off, malformed or inconsistent
     */
    public static Fabric read(Path file) throws IOException {
        try (LineReader lines = new LineReader(
                file, "Run ibnetdiscover again while a subnet manager is up, and keep all its output.")) {
            IbnetdiscoverReader reader = new IbnetdiscoverReader(lines);
            for (String line = lines.next(); line != null; line = lines.next()) {
                reader.readLine(line);
            }
            return reader.finish();
        }
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex.replace(" ", "\\s+"), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    private void readLine(String line) {
        if (current != null && line.startsWith("[")) {
            readPort(current, line);
            return;
        }
        Matcher match = IDENTITY.matcher(line);
        if (match.matches()) {
            endNode();
            identity.put(match.group("key").toLowerCase(Locale.ROOT), hex(match.group("guid")));
            if (match.group("portGuid") != null) {
                identity.put("port", hex(match.group("portGuid")));
            }
        } else if (match.usePattern(SWITCH).matches()) {
            Long portGuid = identity.get("port");
            IbNode node = beginNode(IbNode.Kind.SWITCH, match);
            address(node.port(0), portGuid == null ? node.guid() : portGuid, match);
            switches.add(node);
            if (switches.size() > MOST_SWITCHES) {
                throw lines.error("There are more than " + MOST_SWITCHES + " switches, which is the limit.");
            }
        } else if (match.usePattern(HOST).matches()) {
            beginNode(kindOf(match), match);
        } else if (!match.usePattern(HEADING).matches()) {
            throw lines.unreadable(line);
        }
    }

    /** A map of node names may have replaced an aggregation node's description, and a file may lack the IDs. */
    private IbNode.Kind kindOf(Matcher match) {
        if (match.group("kind").equalsIgnoreCase("Rt")) {
            return IbNode.Kind.ROUTER;
        }
        boolean aggregates = match.group("text").equals(AGGREGATION_NODE)
                || (identity.getOrDefault("vendid", 0L) == MELLANOX
                        && identity.getOrDefault("devid", 0L) == AGGREGATION_DEVICE);
        return aggregates ? IbNode.Kind.AGGREGATION : IbNode.Kind.ADAPTER;
    }

    private IbNode beginNode(IbNode.Kind kind, Matcher match) {
        endNode();
        long guid = hex(match.group("guid"));
        int ports = number(match, "ports", "The number of ports", 1, 254);
        long system = identity.getOrDefault("sysimgguid", 0L);
        IbNode node = new IbNode(
                kind,
                guid,
                system == 0 ? guid : system,
                LineReader.printable(match.group("text")),
                ports,
                lines.where());
        IbNode earlier = nodes.put(guid, node);
        if (earlier != null) {
            throw lines.error(node + " has the GUID of " + earlier + ", at " + earlier.where() + ".");
        }
        identity.clear();
        current = node;
        return node;
    }

    private void endNode() {
        IbNode node = current;
        current = null;
        if (node != null
                && IntStream.rangeClosed(1, node.portCount())
                        .noneMatch(number -> portLines.containsKey(node.port(number)))) {
            throw lines.error(node + " lists no port: the file may be cut off.", node.where());
        }
    }

    private void readPort(IbNode node, String line) {
        Matcher match = (node.isSwitch() ? SWITCH_PORT : HOST_PORT).matcher(line);
        if (!match.matches()) {
            throw lines.unreadable(line);
        }
        IbPort port = node.port(number(match, "port", "A port of " + node, 1, node.portCount()));
        int farPort = number(match, "farPort", "A port", 1, 254);
        PortLine parsed = new PortLine(
                hex(match.group("guid")), farPort, match.group("farLid"), match.group("farGuid"), lines.where());
        if (portLines.put(port, parsed) != null) {
            throw lines.error(port + " is listed twice.");
        }
        if (!node.isSwitch()) {
            address(port, hex(match.group("portGuid")), match);
        }
    }

    private void address(IbPort port, long guid, Matcher match) {
        int lmc = number(match, "lmc", "The LMC of " + port, 0, 7);
        port.address(guid, number(match, "lid", "The LID of " + port, 1, Fabric.MAX_LID + 1 - (1 << lmc)), lmc);
        for (int lid = port.baseLid(); lid < port.endLid(); lid++) {
            if (owners[lid] != null) {
                throw lines.error("LID " + lid + " belongs to both " + port + " and " + owners[lid] + ".");
            }
            owners[lid] = port;
        }
        IbPort twin = portsByGuid.put(guid, port);
        if (twin != null) {
            throw lines.error(port + " has the port GUID of " + twin + ".");
        }
    }

    private Fabric finish() {
        endNode();
        if (!identity.isEmpty()) {
            throw lines.error("The file is cut off: it ends in the middle of a node.");
        }
        portLines.forEach(this::connect);
        if (switches.isEmpty()) {
            throw lines.error("The file holds no switch.");
        }
        return new Fabric(switches);
    }

    private void connect(IbPort port, PortLine line) {
        IbNode node = nodes.get(line.node());
        if (node == null) {
            throw lines.error(
                    port + " leads to the node 0x" + Long.toHexString(line.node())
                            + ", which is not in the file: it may be cut off after " + lines.where() + ".",
                    line.where());
        }
        PortLine back = line.port() > node.portCount() ? null : portLines.get(node.port(line.port()));
        if (back == null || back.node() != port.node().guid() || back.port() != port.number() || back.equals(line)) {
            throw lines.error(
                    port + " leads to " + node + " port " + line.port() + ", which does not lead back ("
                            + (back == null ? node.where() : back.where()) + ").",
                    line.where());
        }
        IbPort far = node.port(line.port());
        if (!node.isSwitch() && !port.node().isSwitch()) {
            throw lines.error(port + " is cabled straight to " + far + ", so no table applies to them.", line.where());
        }
        if ((line.lid() != null
                        && Integer.parseInt(line.lid()) != far.addressed().baseLid())
                || (line.guid() != null && hex(line.guid()) != far.addressed().guid())) {
            throw lines.error(
                    "This line gives " + far + " another LID or GUID than its own entry does (" + node.where() + ").",
                    line.where());
        }
        port.connect(far);
    }

    private int number(Matcher match, String group, String what, int min, int max) {
        int value = Integer.parseInt(match.group(group));
        if (value < min || value > max) {
            throw lines.error(what + " must be from " + min + " to " + max + ", but it is " + value + ".");
        }
        return value;
    }

    private static long hex(String digits) {
        return HexFormat.fromHexDigitsToLong(digits);
    }
}
