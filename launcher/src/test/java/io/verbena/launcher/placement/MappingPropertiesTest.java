package io.verbena.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rules that hold for any hosts, topologies and policies. */
class MappingPropertiesTest {
    private static final List<Topology> MACHINES = List.of(
            Jobs.TWO_SOCKETS,
            Jobs.TWO_SOCKETS.restrictedTo(CpuSet.parse("1-4,9")),
            Topology.decode("0/1/2    0-2 = ="),
            Topology.decode("0/1/2/3/4/5/6/7 = 0-1/2-3/4-5/6-7 0-3/4-7 0-1/2-3/4-5/6-7 0-3/4-7 0-7"));

    private final Random random = new Random(6);

    private record Offer(String name, int slots, int maxSlots, Topology topology) {}

    @Test
    void aJobIsPlacedExactlyWhenItFitsAndNeverBeyondMaxSlots(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("hosts");
        int refused = 0;
        for (int round = 0; round < 600; round++) {
            Map<String, Offer> offers = writeHostfile(file);
            boolean oversubscribe = random.nextBoolean();
            int first = 1 + random.nextInt(8);
            int second = random.nextInt(8);
            String flags = "-np " + first + " --hostfile " + file + (oversubscribe ? " --oversubscribe" : "")
                    + " --map-by " + any("slot", "node", "core", "socket", "numa", "l3cache", "socket:span")
                    + " --rank-by " + any("slot", "node", "core", "socket", "numa:span", "socket:fill")
                    + (second > 0 ? " : -np " + second : "");
            int room = offers.values().stream()
                    .mapToInt(oversubscribe ? Offer::maxSlots : Offer::slots)
                    .sum();
            if (first + second > room) {
                assertThatThrownBy(() -> map(flags, offers), flags).hasMessageContaining("slots");
                refused++;
                continue;
            }

            JobMap map = map(flags, offers);

            assertThat(map.ranks())
                    .as(flags)
                    .hasSize(first + second)
                    .isEqualTo(map(flags, offers).ranks());
            assertThat(map.ranks()).allMatch(rank -> rank.app() == (rank.rank() < first ? 0 : 1));
            boolean enoughSlots = first + second
                    <= offers.values().stream().mapToInt(Offer::slots).sum();
            for (int index = 0; index < map.hosts().size(); index++) {
                Offer offer =
                        Objects.requireNonNull(offers.get(map.hosts().get(index).name()));
                List<PlacedRank> ranks = map.ranksOn(index);
                assertThat(ranks.size()).as(flags).isBetween(1, enoughSlots ? offer.slots() : offer.maxSlots());
                assertThat(ranks).allMatch(rank -> ranks.indexOf(rank) == rank.localRank());
            }
        }
        assertThat(refused).isBetween(50, 550);
    }

    @Test
    void boundRanksGetWholeUsableCoresOfTheirOwn(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("hosts");
        int placed = 0;
        for (int round = 0; round < 600; round++) {
            Map<String, Offer> offers = writeHostfile(file);
            int width = 1 + random.nextInt(2);
            String flags = "-np " + (1 + random.nextInt(5)) + " --hostfile " + file + " --oversubscribe --map-by "
                    + any("slot", "node", "core", "socket", "numa", "ppr:1:socket", "ppr:2:node") + ":PE=" + width;
            JobMap map;
            try {
                map = map(flags, offers);
            } catch (VerbenaException tooMany) {
                continue;
            }
            placed++;
            for (int index = 0; index < map.hosts().size(); index++) {
                Topology topology = Objects.requireNonNull(
                                offers.get(map.hosts().get(index).name()))
                        .topology();
                CpuSet free = topology.cpus();
                for (PlacedRank rank : map.ranksOn(index)) {
                    assertThat(free.containsAll(rank.cpus())).as(flags).isTrue();
                    assertThat(topology.objectsIn(Level.CORE, rank.cpus()))
                            .hasSize(width)
                            .allMatch(rank.cpus()::containsAll);
                    free = free.without(rank.cpus());
                }
            }
        }
        assertThat(placed).isGreaterThan(300);
    }

    private static JobMap map(String flags, Map<String, Offer> offers) {
        Placement placement = Jobs.placement(flags);
        return placement.map(host -> {
            assertThat(placement.needsTopology()).as(flags).isTrue();
            return Objects.requireNonNull(offers.get(host.name())).topology();
        });
    }

    private Map<String, Offer> writeHostfile(Path file) throws IOException {
        Map<String, Offer> offers = new LinkedHashMap<>();
        for (int host = random.nextInt(4); host >= 0; host--) {
            int slots = random.nextInt(6);
            Topology machine = MACHINES.get(random.nextInt(MACHINES.size()));
            offers.put("h" + host, new Offer("h" + host, slots, Math.max(1, slots + random.nextInt(4)), machine));
        }
        Files.write(
                file,
                offers.values().stream()
                        .map(offer -> offer.name() + " slots=" + offer.slots() + " max_slots=" + offer.maxSlots())
                        .toList());
        return offers;
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
