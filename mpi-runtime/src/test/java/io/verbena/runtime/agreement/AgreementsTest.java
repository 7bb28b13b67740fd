package io.verbena.runtime.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Members in one thread. A seed picks the order of every start, delivery, death and report of one. */
class AgreementsTest {
    private static final int ROUNDS = 3;

    private static final class Simulation {
        final Random random;
        final int size;
        final Agreements[] members;
        final Ballot[][] decisions;
        final int[] started;
        final BitSet dead = new BitSet();
        final List<Runnable> events = new ArrayList<>();

        /** For each member, the longest chain of messages that has led to it. */
        final int[] depth;

        int messages;

        Simulation(long seed, int size) {
            random = new Random(seed);
            this.size = size;
            members = new Agreements[size];
            decisions = new Ballot[ROUNDS][size];
            started = new int[size];
            depth = new int[size];
            for (int index = 0; index < size; index++) {
                int from = index;
                members[from] = new Agreements(size, from, (to, message) -> {
                    int steps = depth[from] + 1;
                    messages++;
                    events.add(() -> {
                        // What a member had sent when it died may or may not arrive.
                        if (!dead.get(to) && !(dead.get(from) && random.nextBoolean())) {
                            depth[to] = Math.max(depth[to], steps);
                            members[to].receive(from, ByteBuffer.wrap(message));
                        }
                    });
                });
            }
        }

        /** Each member clears its own bit. With {@code overlap} it starts the next without waiting. */
        void start(int member, int rounds, boolean overlap) {
            events.add(() -> {
                if (dead.get(member) || started[member] == rounds) {
                    return;
                }
                int round = started[member]++;
                Ballot ballot = new Ballot();
                ballot.flags[0] = ~(1 << member);
                ballot.contexts.put(member, 100 * round + member);
                members[member].start(ballot, decision -> {
                    assertThat(decisions[round][member]).isNull();
                    decisions[round][member] = decision;
                    if (!overlap) {
                        start(member, rounds, false);
                    }
                });
                if (overlap) {
                    start(member, rounds, true);
                }
            });
        }

        /** The first members are the roots, whose deaths are the hard ones. */
        void kill() {
            int victim = random.nextBoolean() ? dead.nextClearBit(0) : random.nextInt(size);
            if (dead.cardinality() < size - 1 && !dead.get(victim)) {
                dead.set(victim);
                for (int index = 0; index < size; index++) {
                    int member = index;
                    events.add(() -> {
                        if (!dead.get(member)) {
                            members[member].lose(victim);
                        }
                    });
                }
            }
        }

        void run(int deaths) {
            int odds = Math.max(1, 3 * size * ROUNDS / (deaths + 1));
            for (int left = deaths; !events.isEmpty(); ) {
                if (left > 0 && random.nextInt(odds) == 0) {
                    left--;
                    kill();
                }
                // Taking the newest more often leaves some events waiting for very long.
                int at = random.nextBoolean() ? events.size() - 1 : random.nextInt(events.size());
                Collections.swap(events, at, events.size() - 1);
                events.removeLast().run();
            }
        }
    }

    @Test
    void everySurvivorDecidesTheSameWhoeverDiesAndWhen() {
        int withDeaths = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Simulation job = new Simulation(seed * 0x9e37_79b9_7f4a_7c15L, 1 + seed % 15);
            for (int member = 0; member < job.size; member++) {
                job.start(member, ROUNDS, seed / 15 % 2 == 0);
            }
            job.run(job.random.nextInt(job.size + 1));
            withDeaths += job.dead.isEmpty() ? 0 : 1;
            for (int round = 0; round < ROUNDS; round++) {
                if (!isSound(job, round)) {
                    throw new AssertionError("seed " + seed + ", round " + round + ", dead " + job.dead);
                }
            }
        }
        assertThat(withDeaths).isGreaterThan(10_000);
    }

    /** One decision, which has the ballot of every member that it does not call lost, and calls no living member so. */
    private static boolean isSound(Simulation job, int round) {
        Ballot first = job.decisions[round][job.dead.nextClearBit(0)];
        boolean sound = first != null;
        for (int member = 0; sound && member < job.size; member++) {
            Ballot own = job.decisions[round][member];
            sound = first.lost.get(member)
                    ? job.dead.get(member)
                    : (first.flags[0] >> member & 1) == 0
                            && Objects.equals(first.contexts.get(member), 100 * round + member);
            sound &= job.dead.get(member)
                    || (own != null
                            && own.flags[0] == first.flags[0]
                            && own.lost.equals(first.lost)
                            && own.contexts.equals(first.contexts));
        }
        return sound;
    }

    @Test
    void takesLogarithmicTimeAndTwoMessagesAMemberWithoutFailures() {
        Simulation job = new Simulation(1, 1023);
        for (int member = 0; member < job.size; member++) {
            job.start(member, 1, false);
        }
        job.run(0);
        assertThat(job.decisions[0]).doesNotContainNull();
        assertThat(job.messages).isEqualTo(2 * 1022);
        assertThat(Arrays.stream(job.depth).max()).hasValue(2 * 9);
    }

    @Test
    void forgetsWhatNobodyWillAskFor() {
        Simulation job = new Simulation(1, 7);
        for (int member = 0; member < job.size; member++) {
            job.start(member, ROUNDS, false);
        }
        job.run(0);
        assertThat(job.members).allMatch(member -> member.held() == 1);
    }
}
