package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import mpi.Struct;
import mpi.TypeContents;
import org.junit.jupiter.api.Test;

/** Datatypes in messages, collectives and packing. */
interface DatatypeChecks {
    @Test
    default void randomTypesTravelAsTheModelSays() throws MPIException {
        for (int seed = 0; seed < 40; seed++) {
            RandomType model = RandomType.of(new Random(seed), false);
            int count = model.count(seed);
            int[] mine = World.ints(count * model.extent(), World.rank());
            int[] theirs = model.packed(World.ints(mine.length, World.neighbour(-1)), count);
            int[] packed = new int[theirs.length];
            MPI.COMM_WORLD.sendRecv(
                    mine,
                    count,
                    model.type(),
                    World.neighbour(1),
                    0,
                    packed,
                    packed.length,
                    MPI.INT,
                    World.neighbour(-1),
                    0);
            assertArrayEquals(theirs, packed, "seed " + seed);

            IntBuffer into = World.direct(mine);
            Status status = MPI.COMM_WORLD.sendRecv(
                    mine,
                    count,
                    model.type(),
                    World.neighbour(1),
                    0,
                    into,
                    count,
                    model.type(),
                    World.neighbour(-1),
                    0);
            assertArrayEquals(model.unpacked(theirs, mine, 0), World.contents(into), "seed " + seed);
            assertThat(status.getElements(model.type())).isEqualTo(packed.length);

            MPI.COMM_WORLD.bcast(into.put(0, mine), count, model.type(), 2);
            assertArrayEquals(
                    model.unpacked(model.packed(World.ints(mine.length, 2), count), mine, 0),
                    World.contents(into),
                    "seed " + seed);
        }
    }

    @Test
    default void randomTypesPackNativelyAndPortably() throws MPIException {
        for (int seed = World.rank(); seed < 200; seed += World.SIZE) {
            RandomType model = RandomType.of(new Random(seed), false);
            int[] data = World.ints(2 * model.extent(), seed);
            int[] expected = model.packed(data, 2);
            byte[] packed = new byte[MPI.COMM_WORLD.packSize(2, model.type())];
            assertThat(MPI.COMM_WORLD.pack(data, 2, model.type(), packed, 0))
                    .isEqualTo(expected.length * Integer.BYTES);
            assertArrayEquals(
                    expected,
                    World.contents(ByteBuffer.wrap(packed)
                            .order(ByteOrder.nativeOrder())
                            .asIntBuffer()),
                    "seed " + seed);

            Datatype.packExternal("external32", data, 2, model.type(), packed, 0);
            assertArrayEquals(expected, World.contents(ByteBuffer.wrap(packed).asIntBuffer()), "seed " + seed);
            int[] back = new int[data.length];
            Datatype.unpackExternal("external32", packed, 0, back, 2, model.type());
            assertArrayEquals(model.unpacked(expected, new int[data.length], 0), back, "seed " + seed);
        }
    }

    @Test
    default void measuresCountBaseElementsAndContentsOutliveTheOldType() throws MPIException {
        Datatype resized = Datatype.createResized(MPI.INT, 4, 16);
        Datatype vector = Datatype.createVector(3, 2, 5, resized);
        assertThat(List.of(resized.getLb(), resized.getExtent(), MPI.DOUBLE_INT.getSize(), MPI.DOUBLE_INT.getExtent()))
                .containsExactly(1, 4, 12, 16);
        resized.free();
        TypeContents contents = vector.getContents();
        assertThat(contents.getCombiner()).isEqualTo(TypeContents.Combiner.VECTOR);
        assertThat(contents.getIntegers()).containsExactly(3, 2, 5);
        assertThat(contents.getDatatypes()[0].getContents().getAddresses()).containsExactly(4, 16);
    }

    @Test
    default void aTypeThatIsUnusableOrReachesOutsideItsBufferIsRefused() throws MPIException {
        try (Intracomm comm = MPI.COMM_SELF.dup()) {
            comm.setErrhandler(MPI.ERRORS_RETURN);
            Datatype type = Datatype.createVector(2, 1, 10, MPI.INT);
            assertFails(MPI.ERR_TYPE, () -> comm.send(new int[11], 1, type, 0, 0));
            type.commit();
            assertFails(MPI.ERR_BUFFER, () -> comm.recv(MPI.newIntBuffer(10), 1, type, 0, 0));
            assertFails(
                    MPI.ERR_BUFFER,
                    () -> comm.send(new int[99], 1, World.committed(Datatype.createVector(2, 1, -1, MPI.INT)), 0, 0));
            type.free();
            assertFails(MPI.ERR_TYPE, () -> comm.send(new int[11], 1, type, 0, 0));
        }
    }

    @Test
    default void structsAreGatheredFieldByField() throws MPIException {
        Particle particle = new Particle();
        assertThat(List.of(particle.kind, particle.place, particle.id, particle.getExtent()))
                .containsExactly(0, 1, 17, 24);
        byte[] all = new byte[World.SIZE * particle.getExtent()];
        particle.<Particle.Fields>getData(all, World.rank()).fill(World.rank());
        MPI.COMM_WORLD.allGather(all, 1, particle.getType());
        for (int rank = 0; rank < World.SIZE; rank++) {
            assertThat(particle.<Particle.Fields>getData(all, rank).values())
                    .containsExactly((byte) rank, rank + 0.5, -rank);
        }
    }

    /** A struct whose fields are not aligned. */
    final class Particle extends Struct {
        final int kind = addByte();
        final int place = addDouble(2);
        final int id = addInt();

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void fill(int value) {
                putByte(kind, (byte) value);
                putDouble(place, 1, value + 0.5);
                putInt(id, -value);
            }

            List<Object> values() {
                return List.of(getByte(kind), getDouble(place, 1), getInt(id));
            }
        }
    }
}
