package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.fabric.check.LinkLoads;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FatTree;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.route.MinHopRouter;
import io.verbena.fabric.route.PortOffsetting;
import io.verbena.fabric.text.IbnetdiscoverWriter;
import io.verbena.fabric.text.LftReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RoutingTest {
    /** For each of the four cables, the far hosts' LIDs that take it, numbered from 1. */
    private static List<String> lidsByCable(PortOffsetting offsetting) {
        Fabric fabric = Samples.twoSwitches(2, 4);
        LftSet tables = MinHopRouter.route(fabric, offsetting);
        int before = fabric.hosts().get(4).baseLid() - 1;
        return IntStream.rangeClosed(5, 8)
                .mapToObj(port -> IntStream.rangeClosed(1, 16)
                        .filter(lid -> tables.port(0, before + lid) == port)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void plainRoutingPutsEveryBaseLidOnOneCable() {
        assertThat(lidsByCable(PortOffsetting.NONE)).containsExactly("1 5 9 13", "2 6 10 14", "3 7 11 15", "4 8 12 16");
    }

    @ParameterizedTest
    @EnumSource(names = {"LCM", "ROUNDS", "BALANCED"})
    void offsettingSpreadsThem(PortOffsetting offsetting) {
        assertThat(lidsByCable(offsetting)).containsExactly("1 8 11 14", "2 5 12 15", "3 6 9 16", "4 7 10 13");
    }

    @ParameterizedTest
    @EnumSource(names = {"LCM", "ROUNDS", "BALANCED"})
    void offsettingDoesNothingWithOneLidOrOneCandidate(PortOffsetting offsetting) throws IOException {
        for (Fabric fabric : List.of(FatTree.of(60, 8, 0, new Random(1)), Samples.twoSwitches(2, 1))) {
            assertThat(Samples.text(MinHopRouter.route(fabric, offsetting)))
                    .isEqualTo(Samples.text(MinHopRouter.route(fabric, PortOffsetting.NONE)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void pathsAreShortestAndUseAsManySystemsAndNodesAsThereAre(PortOffsetting offsetting) {
        Random random = new Random(3);
        for (int round = 0; round < 150; round++) {
            Fabric fabric = Samples.tangle(random, random.nextInt(4));
            LftSet tables = MinHopRouter.route(fabric, offsetting);
            for (IbPort destination : fabric.destinations()) {
                fabric.switches().forEach(from -> checkEntries(tables, from, destination));
            }
        }
    }

    private static void checkEntries(LftSet tables, IbNode from, IbPort destination) {
        Fabric fabric = tables.fabric();
        int last = destination.exit().node().index();
        List<IbPort> taken = IntStream.range(0, destination.lidCount())
                .mapToObj(offset -> from.port(tables.port(from.index(), destination.baseLid() + offset)))
                .toList();
        if (from.index() == last) {
            assertThat(taken).containsOnly(destination.exit());
            return;
        }
        List<IbPort> shortest = from.cabledPorts().stream()
                .filter(port -> port.leadsToSwitch()
                        && fabric.distance(port.peer().node().index(), last) == fabric.distance(from.index(), last) - 1)
                .toList();
        assertThat(taken).isSubsetOf(shortest);
        for (ToLongFunction<IbNode> identity : List.<ToLongFunction<IbNode>>of(IbNode::systemGuid, IbNode::guid)) {
            assertThat(distinct(taken, identity)).isEqualTo(Math.min(taken.size(), distinct(shortest, identity)));
        }
    }

    private static long distinct(List<IbPort> ports, ToLongFunction<IbNode> identity) {
        return ports.stream()
                .map(port -> port.peer().node())
                .mapToLong(identity)
                .distinct()
                .count();
    }

    @Test
    void balancingNeverRaisesAPeakAndMostlyLowersOne() {
        Random random = new Random(4);
        int lowered = 0;
        for (int round = 0; round < 100; round++) {
            Fabric fabric = FatTree.of(12 + random.nextInt(100), 8, 1 + random.nextInt(3), random);
            int[] before = peaks(MinHopRouter.route(fabric, PortOffsetting.ROUNDS));
            int[] after = peaks(MinHopRouter.route(fabric, PortOffsetting.BALANCED));
            for (int pattern = 0; pattern < before.length; pattern++) {
                assertThat(after[pattern]).isLessThanOrEqualTo(before[pattern]);
            }
            lowered += after[0] < before[0] ? 1 : 0;
        }
        assertThat(lowered).isGreaterThan(75);
    }

    private static int[] peaks(LftSet tables) {
        return Stream.of(LinkLoads.ofAllToAll(tables), LinkLoads.ofShifts(tables))
                .flatMap(loads -> Stream.of(loads.onBaseLids(), loads.onAllLids()))
                .mapToInt(LinkLoads::peak)
                .toArray();
    }

    @Test
    void aPulledCableMovesOnlyItsOwnEntries(@TempDir Path folder) throws IOException {
        LftSet old = MinHopRouter.route(Samples.twoSwitches(2, 4), PortOffsetting.NONE);
        Path oldFile = Files.writeString(folder.resolve("old"), Samples.text(old));
        Fabric fabric = Samples.twoSwitches(2, 3);
        Path file = Files.writeString(folder.resolve("fabric"), IbnetdiscoverWriter.write(fabric));
        Path freshFile = Files.writeString(
                folder.resolve("fresh"),
                Run.fabric("route", "--existing", oldFile, file).output());

        LftSet fresh = LftReader.read(freshFile, fabric);
        int[] paths = new int[9];
        for (IbPort host : fabric.hosts()) {
            for (int lid = host.baseLid(); lid < host.baseLid() + 4; lid++) {
                assertThat(fresh.port(0, lid))
                        .isIn(old.port(0, lid) == 8 ? List.of(5, 6, 7) : List.of(old.port(0, lid)));
                paths[fresh.port(0, lid)]++;
            }
        }
        assertThat(Arrays.copyOfRange(paths, 5, 8)).containsExactlyInAnyOrder(5, 5, 6);
        Run.fabric("check", file, freshFile).output();
    }
}
