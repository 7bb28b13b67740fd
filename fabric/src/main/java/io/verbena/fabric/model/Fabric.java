package io.verbena.fabric.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A subnet. A <em>host</em> is a cabled port of an adapter or router, and a <em>link</em> is one direction of a cable
 * between two switches. Switches and links are numbered from 0, for the sake of the loops that run once a table entry.
 */
public final class Fabric {
    /** The highest unicast LID. */
    public static final int MAX_LID = 0xbfff;

    /** The distance between switches that no cables join. */
    public static final int NO_WAY = Short.MAX_VALUE;

    /** What {@link #link} returns for a port that leads to no switch. */
    public static final int NO_LINK = -1;

    private final List<IbNode> switches;
    private final List<IbPort> hosts = new ArrayList<>();
    private final List<IbPort> aggregationNodes = new ArrayList<>();
    private final List<IbPort> links = new ArrayList<>();
    private final int[] hostCounts;
    private final int[][] linksByPort;
    private final int[] linkEnds;
    private final short[][] distances;

    /** Takes the switches, fully cabled and addressed; the hosts are found from them. */
    public Fabric(Collection<IbNode> allSwitches) {
        switches = allSwitches.stream()
                .sorted(Comparator.comparing(IbNode::guid, Long::compareUnsigned))
                .toList();
        hostCounts = new int[switches.size()];
        linksByPort = new int[switches.size()][256];
        for (int i = 0; i < switches.size(); i++) {
            switches.get(i).setIndex(i);
            Arrays.fill(linksByPort[i], NO_LINK);
            for (IbPort port : switches.get(i).cabledPorts()) {
                if (port.leadsToSwitch()) {
                    linksByPort[i][port.number()] = links.size();
                    links.add(port);
                } else if (port.peer().node().isHost()) {
                    hosts.add(port.peer());
                    hostCounts[i]++;
                } else {
                    aggregationNodes.add(port.peer());
                }
            }
        }
        linkEnds = links.stream().mapToInt(link -> link.peer().node().index()).toArray();
        distances = switches.stream().map(this::search).toArray(short[][]::new);
    }

    /** The switches, by GUID. */
    public List<IbNode> switches() {
        return switches;
    }

    /** The hosts, switch by switch and port by port. */
    public List<IbPort> hosts() {
        return Collections.unmodifiableList(hosts);
    }

    /** The ports of the switches' aggregation nodes. */
    public List<IbPort> aggregationNodes() {
        return Collections.unmodifiableList(aggregationNodes);
    }

    /** The ports that have LIDs and are no hosts: those of the switches, then those of their aggregation nodes. */
    public List<IbPort> switchPorts() {
        return Stream.concat(switches.stream().map(node -> node.port(0)), aggregationNodes.stream())
                .toList();
    }

    /** Every port that has LIDs, by LID. */
    public List<IbPort> destinations() {
        return Stream.concat(hosts.stream(), switchPorts().stream())
                .sorted(Comparator.comparingInt(IbPort::baseLid))
                .toList();
    }

    /** The port by which each link leaves its switch. */
    public List<IbPort> links() {
        return Collections.unmodifiableList(links);
    }

    public int hostCount(int switchIndex) {
        return hostCounts[switchIndex];
    }

    /** The link that leaves a switch by a port number from 0 to 255, or {@link #NO_LINK}. */
    public int link(int switchIndex, int port) {
        return linksByPort[switchIndex][port];
    }

    /** The switch at which a link arrives. */
    public int linkEnd(int link) {
        return linkEnds[link];
    }

    /** The fewest links between two switches, or {@link #NO_WAY}. */
    public int distance(int from, int to) {
        return distances[to][from];
    }

    /** The ports of a switch that lie on a shortest path to another switch, in order. */
    public int[] portsToward(int from, int to) {
        int[] ports = new int[switches.get(from).portCount()];
        int count = 0;
        for (int port = 1; port <= ports.length; port++) {
            int link = link(from, port);
            if (link != NO_LINK && distance(linkEnd(link), to) < distance(from, to)) {
                ports[count++] = port;
            }
        }
        return Arrays.copyOf(ports, count);
    }

    private short[] search(IbNode origin) {
        short[] distance = new short[switches.size()];
        Arrays.fill(distance, (short) NO_WAY);
        distance[origin.index()] = 0;
        int[] queue = new int[switches.size()];
        queue[0] = origin.index();
        for (int head = 0, tail = 1; head < tail; head++) {
            int at = queue[head];
            for (int port = switches.get(at).portCount(); port > 0; port--) {
                int link = link(at, port);
                if (link != NO_LINK && distance[linkEnd(link)] == NO_WAY) {
                    distance[linkEnd(link)] = (short) (distance[at] + 1);
                    queue[tail++] = linkEnd(link);
                }
            }
        }
        return distance;
    }
}
