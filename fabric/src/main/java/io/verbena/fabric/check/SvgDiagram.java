package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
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
public final class SvgDiagram {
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

    private SvgDiagram(Fabric fabric, int[] flows, XMLStreamWriter xml) {
        this.fabric = fabric;
        this.flows = flows;
        this.xml = xml;
        peak = LinkLoads.peak(flows);
        left = new int[fabric.switches().size()];
        top = left.clone();
    }

    /** Returns the picture of the all-to-all loads on base LIDs. */
    public static String draw(Fabric fabric, LinkLoads allToAll) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            new SvgDiagram(fabric, allToAll.onBaseLids(), xml).draw();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void draw() throws XMLStreamException {
        Collection<List<IbNode>> rows = rows();
        int widest = rows.stream().mapToInt(List::size).max().orElseThrow();
        int width = Math.max(560, widest * (BOX_WIDTH + 24));
        int y = TOP - ROW;
        for (List<IbNode> row : rows) {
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
                "xmlns viewBox font-family font-size",
                "http://www.w3.org/2000/svg",
                "0 0 " + (width + 2 * MARGIN) + " " + height,
                "sans-serif",
                12);
        shape("rect", "", "width height fill", "100%", "100%", "white");
        drawLegend();
        // The busiest cables go on top.
        List<IbPort> cables = fabric.links().stream()
                .filter(port -> link(port) < link(port.peer()))
                .sorted(Comparator.comparingInt(this::load))
                .toList();
        for (IbPort cable : cables) {
            drawCable(cable);
        }
        for (IbNode node : fabric.switches()) {
            drawSwitch(node);
        }
        close();
    }

    private Collection<List<IbNode>> rows() {
        int[] leaves = IntStream.range(0, left.length)
                .filter(i -> fabric.hostCount(i) > 0)
                .toArray();
        Map<Integer, List<IbNode>> rows = new TreeMap<>(Comparator.reverseOrder());
        for (IbNode node : fabric.switches()) {
            int level = Arrays.stream(leaves)
                    .map(leaf -> fabric.distance(leaf, node.index()))
                    .min()
                    .orElse(0);
            rows.computeIfAbsent(level, _ -> new ArrayList<>()).add(node);
        }
        return rows.values();
    }

    private void drawLegend() throws XMLStreamException {
        text("All-to-all flows on base LIDs, in each cable's busier direction", "x y", MARGIN, 22);
        for (int step = 0; step <= 20; step++) {
            shape("rect", "", "x y width height fill", MARGIN + 10 * step, 30, 10, 10, colour(step / 20.0));
        }
        text("0", "x y", MARGIN, 54);
        text(Integer.toString(peak), "x y text-anchor", MARGIN + 210, 54, "end");
    }

    private void drawCable(IbPort cable) throws XMLStreamException {
        IbPort far = cable.peer();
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
                "d fill stroke-width stroke",
                "M" + x(cable) + " " + course,
                "none",
                2,
                colour((double) load(cable) / Math.max(1, peak)));
    }

    private void drawSwitch(IbNode node) throws XMLStreamException {
        int x = left[node.index()];
        int y = top[node.index()];
        shape(
                "rect",
                node + ", LID " + node.port(0).baseLid(),
                "x y width height rx fill stroke",
                x,
                y,
                BOX_WIDTH,
                BOX_HEIGHT,
                4,
                "#eef0f3",
                "#445");
        String label = node.description();
        if (label.codePointCount(0, label.length()) > LABEL_LENGTH) {
            label = label.substring(0, label.offsetByCodePoints(0, LABEL_LENGTH - 1)) + "\u2026";
        }
        text(label, "x y text-anchor pointer-events", x + BOX_WIDTH / 2, y + 17, "middle", "none");
        int place = 0;
        for (IbPort port : node.cabledPorts()) {
            if (port.peer().node().isHost()) {
                shape(
                        "circle",
                        port.peer() + ", LID " + port.peer().baseLid(),
                        "cx cy r fill",
                        x + place % HOSTS_ABREAST * HOST_PITCH + HOST_PITCH / 2,
                        y + BOX_HEIGHT + place / HOSTS_ABREAST * HOST_PITCH + 10,
                        4,
                        "#667");
                place++;
            }
        }
    }

    private int link(IbPort port) {
        return fabric.link(port.node().index(), port.number());
    }

    private int load(IbPort cable) {
        return Math.max(flows[link(cable)], flows[link(cable.peer())]);
    }

    private int x(IbPort port) {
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
    private void shape(String name, String tooltip, String attributes, Object... values) throws XMLStreamException {
        open(name, attributes, values);
        if (!tooltip.isEmpty()) {
            xml.writeStartElement("title");
            xml.writeCharacters(tooltip);
            xml.writeEndElement();
        }
        close();
    }

    private void text(String text, String attributes, Object... values) throws XMLStreamException {
        open("text", attributes, values);
        xml.writeCharacters(text);
        close();
    }

    /** Takes the names of the attributes with spaces between, then their values. */
    private void open(String name, String attributes, Object... values) throws XMLStreamException {
        xml.writeStartElement(name);
        String[] names = attributes.split(" ", -1);
        for (int i = 0; i < names.length; i++) {
            xml.writeAttribute(names[i], values[i].toString());
        }
    }

    private void close() throws XMLStreamException {
        xml.writeEndElement();
        xml.writeCharacters("\n");
    }
}
