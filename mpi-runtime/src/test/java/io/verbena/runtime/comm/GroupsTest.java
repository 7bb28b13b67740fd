package io.verbena.runtime.comm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupsTest {
    private static final int PROCESSES = 9;

    @Test
    void agreesWithListsOnRandomGroups() {
        Random random = new Random(7);
        for (int trial = 0; trial < 2000; trial++) {
            List<Integer> a = someProcesses(random);
            List<Integer> b = someProcesses(random);
            assertThat(members(Groups.union(group(a), group(b))))
                    .isEqualTo(Stream.concat(a.stream(), b.stream()).distinct().toList());
            assertThat(members(Groups.intersection(group(a), group(b))))
                    .isEqualTo(a.stream().filter(b::contains).toList());
            assertThat(members(Groups.difference(group(a), group(b))))
                    .isEqualTo(a.stream().filter(id -> !b.contains(id)).toList());
            for (int id = 0; id <= PROCESSES; id++) {
                assertThat(group(a).rankOf(id)).isEqualTo(a.contains(id) ? a.indexOf(id) : ProcessGroup.UNDEFINED);
            }
        }
    }

    private static List<Integer> someProcesses(Random random) {
        List<Integer> ids =
                new ArrayList<>(IntStream.range(0, PROCESSES).boxed().toList());
        Collections.shuffle(ids, random);
        return ids.subList(0, random.nextInt(PROCESSES + 1));
    }

    private static ProcessGroup group(List<Integer> ids) {
        return ProcessGroup.of(ids.stream().mapToInt(Integer::intValue).toArray());
    }

    private static List<Integer> members(ProcessGroup group) {
        return IntStream.range(0, group.size()).map(group::peerId).boxed().toList();
    }
}
