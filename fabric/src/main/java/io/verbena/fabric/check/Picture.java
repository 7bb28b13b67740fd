package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.Node;
import io.verbena.fabric.model.Port;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws a fabric as SVG: switches in rows by their distance from the hosts, and cables coloured by their load. */
public final class Picture {
    private static final int MARGIN = 30;
    private static final int TOP = 110;
    private static final int ROW = 190;
    private static final int BOX_WIDTH = 104;
    private static final int BOX_HEIGHT = 26;
    private static final int HOSTS_ABREAST = 8;
    private static final int HOST_PITCH = BOX_WIDTH / HOSTS_ABREAST;
    private static final int LABEL_LENGTH = 14;

    private final Fabric fabric;
    private final int[] flows;
    private final int peak;
    private final XMLStreamWriter xml;
    private final int[] left;
    private final int[] top;

    private Picture(Fabric fabric, int[] flows, XMLStreamWriter xml) {
        this.fabric = fabric;
        this.flows = flows;
        this.xml = xml;
        peak = Loads.peak(flows);
        left = new int[fabric.switches().size()];
        top = left.clone();
    }

    /** Returns the picture of the all-to-all loads on base LIDs. */
    public static String draw(Fabric fabric, Loads allToAll) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            new Picture(fabric, allToAll.onBaseLids(), xml).draw();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void draw() throws XMLStreamException {
        Collection<List<Node>> rows = rows();
        int widest = rows.stream().mapToInt(List::size).max().orElseThrow();
        int width = Math.max(560, widest * (BOX_WIDTH + 24));
        int y = TOP - ROW;
        for (List<Node> row : rows) {
            y += ROW;
            for (int i = 0; i < row.size(); i++) {
                left[row.get(i).index()] = MARGIN + (2 * i + 1) * width / (2 * row.size()) - BOX_WIDTH / 2;
                top[row.get(i).index()] = y;
            }
        }
        int mostHosts =
                IntStream.range(0, left.length).map(fabric::hostCount).max().orElseThrow();
        int height = y + BOX_HEIGHT + Math.ceilDiv(mostHosts, HOSTS_ABREAST) * HOST_PITCH + MARGIN;
        open(
                "svg",
                "xmlns",
                "http://www.w3.org/2000/svg",
                "viewBox",
                "0 0 " + (width + 2 * MARGIN) + " " + height,
                "font-family",
                "sans-serif",
                "font-size",
                12);
        shape("rect", "", "width", "100%", "height", "100%", "fill", "white");
        drawLegend();
        // The busiest cables go on top.
        List<Port> cables = fabric.links().stream()
                .filter(port -> link(port) < link(port.peer()))
                .sorted(Comparator.comparingInt(this::load))
                .toList();
        for (Port cable : cables) {
            drawCable(cable);
        }
        for (Node node : fabric.switches()) {
            drawSwitch(node);
        }
        close();
    }

    private Collection<List<Node>> rows() {
        int[] leaves = IntStream.range(0, left.length)
                .filter(i -> fabric.hostCount(i) > 0)
                .toArray();
        Map<Integer, List<Node>> rows = new TreeMap<>(Comparator.reverseOrder());
        for (Node node : fabric.switches()) {
            int level = Arrays.stream(leaves)
                    .map(leaf -> fabric.distance(leaf, node.index()))
                    .min()
                    .orElse(0);
            rows.computeIfAbsent(level, _ -> new ArrayList<>()).add(node);
        }
        return rows.values();
    }

    private void drawLegend() throws XMLStreamException {
        text("All-to-all flows on base LIDs, in each cable's busier direction", "x", MARGIN, "y", 22);
        for (int step = 0; step <= 20; step++) {
            shape("rect", "", "x", MARGIN + 10 * step, "y", 30, "width", 10, "height", 10, "fill", colour(step / 20.0));
        }
        text("0", "x", MARGIN, "y", 54);
        text(Integer.toString(peak), "x", MARGIN + 210, "y", 54, "text-anchor", "end");
    }

    private void drawCable(Port cable) throws XMLStreamException {
        Port far = cable.peer();
        int y = top[cable.node().index()];
        int farY = top[far.node().index()];
        // A cable within a row arches over it, each port at a height of its own.
        String course = y == farY
                ? y + " Q" + (x(cable) + x(far)) / 2 + " "
                        + (y - 20 - 80 * cable.number() / cable.node().portCount()) + " " + x(far) + " " + y
                : (y + (y < farY ? BOX_HEIGHT : 0)) + " L" + x(far) + " " + (farY + (y < farY ? 0 : BOX_HEIGHT));
        shape(
                "path",
                cable + " to " + far + ": " + flows[link(cable)] + " flows, and " + flows[link(far)] + " back",
                "d",
                "M" + x(cable) + " " + course,
                "fill",
                "none",
                "stroke-width",
                2,
                "stroke",
                colour((double) load(cable) / Math.max(1, peak)));
    }

    private void drawSwitch(Node node) throws XMLStreamException {
        int x = left[node.index()];
        int y = top[node.index()];
        shape(
                "rect",
                node + ", LID " + node.port(0).baseLid(),
                "x",
                x,
                "y",
                y,
                "width",
                BOX_WIDTH,
                "height",
                BOX_HEIGHT,
                "rx",
                4,
                "fill",
                "#eef0f3",
                "stroke",
                "#445");
        String label = node.description();
        if (label.codePointCount(0, label.length()) > LABEL_LENGTH) {
            label = label.substring(0, label.offsetByCodePoints(0, LABEL_LENGTH - 1)) + "\u2026";
        }
        text(label, "x", x + BOX_WIDTH / 2, "y", y + 17, "text-anchor", "middle", "pointer-events", "none");
        int place = 0;
        for (Port port : node.cabledPorts()) {
            if (!port.leadsToSwitch()) {
                shape(
                        "circle",
                        port.peer() + ", LID " + port.peer().baseLid(),
                        "cx",
                        x + place % HOSTS_ABREAST * HOST_PITCH + HOST_PITCH / 2,
                        "cy",
                        y + BOX_HEIGHT + place / HOSTS_ABREAST * HOST_PITCH + 10,
                        "r",
                        4,
                        "fill",
                        "#667");
                place++;
            }
        }
    }

    private int link(Port port) {
        return fabric.link(port.node().index(), port.number());
    }

    private int load(Port cable) {
        return Math.max(flows[link(cable)], flows[link(cable.peer())]);
    }

    private int x(Port port) {
        return left[port.node().index()]
                + BOX_WIDTH * port.number() / (port.node().portCount() + 1);
    }

    /** From blue through grey to red, which also reads without a sense of red and green. */
    private static String colour(double share) {
        double middle = 1 - Math.abs(2 * share - 1);
        return String.format(
                "#%02x%02x%02x",
                (int) (40 + 170 * share + 65 * middle), (int) (110 - 80 * share + 115 * middle), (int)
                        (210 - 180 * share + 60 * middle));
    }

    /** Draws a shape with a tooltip, unless that is empty. */
    private void shape(String name, String tooltip, Object... attributes) throws XMLStreamException {
        open(name, attributes);
        if (!tooltip.isEmpty()) {
            xml.writeStartElement("title");
            xml.writeCharacters(tooltip);
            xml.writeEndElement();
        }
        close();
    }

    private void text(String text, Object... attributes) throws XMLStreamException {
        open("text", attributes);
        xml.writeCharacters(text);
        close();
    }

    private void open(String name, Object... attributes) throws XMLStreamException {
        xml.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i].toString(), attributes[i + 1].toString());
        }
    }

    private void close() throws XMLStreamException {
        xml.writeEndElement();
        xml.writeCharacters("\n");
    }
}
