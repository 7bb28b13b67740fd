package io.verbena.runtime.comm;

import io.verbena.mca.VerbenaVersion;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One side of an intercommunicator that is being made, as the other side first hears of it.
 *
 * @param build the version of Verbena and the PML, which both sides must have in common
 * @param machine the machine that all members are on, or empty if there are several
 */
record GroupDescriptor(String build, String machine, List<Member> members) {
    private static final int MAGIC = 0x56424C31;

    /** A process, with the context block on which it will receive. */
    record Member(long jobId, int rank, int context) {}

    static GroupDescriptor of(Instance instance, CommGroup side) {
        PeerTable peers = instance.context().peers();
        List<Member> members = new ArrayList<>();
        boolean together = true;
        for (int rank = 0; rank < side.group().size(); rank++) {
            Peer peer = peers.get(side.group().peerId(rank));
            members.add(new Member(peer.job().id(), peer.rank(), side.contextOf(rank)));
            together &= peer.isOnThisMachine();
        }
        return new GroupDescriptor(
                "Verbena " + VerbenaVersion.NUMBER + " with pml " + instance.pmlName(),
                together ? peers.self().card().host() : "",
                members);
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(MAGIC);
            out.writeUTF(build);
            out.writeUTF(machine);
            for (Member member : members) {
                out.writeLong(member.jobId());
                out.writeInt(member.rank());
                out.writeInt(member.context());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static GroupDescriptor decode(byte[] encoded) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            if (in.readInt() != MAGIC) {
                throw stranger();
            }
            GroupDescriptor descriptor = new GroupDescriptor(in.readUTF(), in.readUTF(), new ArrayList<>());
            while (in.available() > 0) {
                descriptor.members.add(new Member(in.readLong(), in.readInt(), in.readInt()));
            }
            return descriptor;
        } catch (IOException e) {
            throw stranger();
        }
    }

    /** Both sides come to the same verdict. */
    void checkCanJoin(GroupDescriptor other) {
        if (!build.equals(other.build)) {
            throw new MpiError(
                    ErrorClass.OTHER,
                    "this side runs " + build + ", but the other runs " + other.build
                            + "; start both with one version and the same --mca pml");
        }
        Set<Member> own = new HashSet<>();
        members.forEach(member -> own.add(new Member(member.jobId(), member.rank(), 0)));
        for (Member member : other.members) {
            if (own.contains(new Member(member.jobId(), member.rank(), 0))) {
                throw new MpiError(
                        ErrorClass.COMM, "the two sides overlap: rank " + member.rank() + " of COMM_WORLD is in both");
            }
        }
    }

    boolean isOneJobWith(GroupDescriptor other) {
        long jobId = members.getFirst().jobId();
        return Stream.concat(members.stream(), other.members.stream()).allMatch(member -> member.jobId() == jobId);
    }

    boolean isOnOneMachineWith(GroupDescriptor other) {
        return !machine.isEmpty() && machine.equals(other.machine);
    }

    /** Call once the members' jobs are known. */
    CommGroup toGroup(PeerTable peers) {
        int[] ids = new int[members.size()];
        int[] contexts = new int[ids.length];
        for (int rank = 0; rank < ids.length; rank++) {
            Member member = members.get(rank);
            ids[rank] = Objects.requireNonNull(peers.find(member.jobId(), member.rank()))
                    .id();
            contexts[rank] = member.context();
        }
        return new CommGroup(ProcessGroup.of(ids), contexts);
    }

    private static MpiError stranger() {
        return new MpiError(
                ErrorClass.OTHER,
                "the remote leader's message names no known processes; use a tag that no other message between the"
                        + " leaders has");
    }
}
