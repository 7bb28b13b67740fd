package io.verbena.fabric.text;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Writes a model fabric as {@code ibnetdiscover} would print it. */
public final class IbnetdiscoverWriter {
    private IbnetdiscoverWriter() {}

    /** Returns the text. */
    public static String write(Fabric fabric) {
        StringBuilder text = new StringBuilder();
        Stream.concat(
                        fabric.switches().stream(),
                        fabric.hosts().stream().map(IbPort::node).distinct())
                .forEach(node -> {
                    text.append("\nsysimgguid=0x" + Long.toHexString(node.systemGuid()) + "\n");
                    String head = "\t" + node.portCount() + " " + name(node) + "\t\t# \"" + node.description() + "\"";
                    String guid = "guid=0x" + Long.toHexString(node.guid());
                    text.append(
                            node.isSwitch()
                                    ? "switch" + guid + portGuid(node.port(0)) + "\nSwitch" + head + " base port 0 "
                                            + address(node.port(0))
                                    : "ca" + guid + "\nCa" + head);
                    node.cabledPorts().forEach(port -> text.append('\n').append(cable(port)));
                    text.append('\n');
                });
        return text.toString();
    }

    private static String cable(IbPort port) {
        IbPort far = port.peer();
        boolean host = !port.node().isSwitch();
        return "[" + port.number() + "]" + (host ? portGuid(port) : "") + "\t" + name(far.node()) + "[" + far.number()
                + "]"
                + (far.node().isSwitch() ? "" : portGuid(far)) + "\t\t# " + (host ? address(port) + " " : "") + "\""
                + far.node().description() + "\" lid " + far.addressed().baseLid() + " 4xSDR";
    }

    private static String name(IbNode node) {
        return (node.isSwitch() ? "\"S-" : "\"H-") + HexFormat.of().toHexDigits(node.guid()) + "\"";
    }

    private static String portGuid(IbPort port) {
        return "(" + Long.toHexString(port.guid()) + ")";
    }

    private static String address(IbPort port) {
        return "lid " + port.baseLid() + " lmc " + port.lmc();
    }
}
