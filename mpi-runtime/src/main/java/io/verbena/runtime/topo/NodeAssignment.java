package io.verbena.runtime.topo;

import io.verbena.platform.topology.Affinity;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.topo.reorder.Machine;
import io.verbena.runtime.topo.reorder.Reordering;
import io.verbena.runtime.topo.reorder.Traffic;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Decides which process plays which node of a topology, when the application allows it. Rank 0 does the work. */
final class NodeAssignment {
    private NodeAssignment() {}

    /**
     * Collective. Returns this process's node; the results of all members are a permutation of the ranks.
     *
     * @param topology has a node for each rank of {@code comm}; of a distributed graph, the node with this rank's number
     */
    static int nodeFor(CommCore comm, VirtualTopology topology) {
        byte[] reports = new InternalComm(comm).gather(0, report(comm, topology));
        ByteBuffer nodes = ByteBuffer.allocate(comm.rank() == 0 ? comm.size() * Integer.BYTES : 0);
        if (comm.rank() == 0) {
            nodes.asIntBuffer()
                    .put(assign(topology, comm.size(), ByteBuffer.wrap(reports).asIntBuffer()));
        }
        return ByteBuffer.wrap(new InternalComm(comm).bcast(0, nodes.array())).getInt(comm.rank() * Integer.BYTES);
    }

    /** This process's host, which goes by its lowest rank; its socket; and the edges that leave its node. */
    private static byte[] report(CommCore comm, VirtualTopology topology) {
        int host = comm.firstRankOnThisHost();
        int socket = Affinity.current(comm.instance().context().settings()).socket();
        Edges edges = topology instanceof DistGraphTopology own ? own.out() : new Edges(new int[0], new int[0]);
        ByteBuffer report = ByteBuffer.allocate((2 + edges.encodedLength()) * Integer.BYTES);
        edges.write(report.asIntBuffer().put(host).put(socket));
        return report.array();
    }

    private static int[] assign(VirtualTopology topology, int size, IntBuffer reports) {
        int[] hosts = new int[size];
        int[] sockets = new int[size];
        Traffic.Builder traffic = new Traffic.Builder(size);
        for (int rank = 0; rank < size; rank++) {
            hosts[rank] = reports.get();
            sockets[rank] = reports.get();
            Edges edges = Edges.read(reports);
            for (int i = 0; i < edges.ranks().length; i++) {
                traffic.add(rank, edges.ranks()[i], edges.weights()[i]);
            }
            if (topology instanceof GraphTopology graph) {
                for (int neighbour : graph.sources(rank)) {
                    traffic.add(rank, neighbour, 1);
                }
            }
        }
        Machine machine = new Machine(hosts, sockets);
        return topology instanceof CartTopology grid
                ? Reordering.ofGrid(grid.extents(), grid.periodic(), machine)
                : Reordering.ofGraph(traffic.build(), machine);
    }
}
