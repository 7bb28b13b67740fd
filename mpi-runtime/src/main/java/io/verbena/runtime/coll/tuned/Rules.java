package io.verbena.runtime.coll.tuned;

import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.Collective;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A rules file: for each collective, choices by communicator size and then by message size. */
@SuppressWarnings("EnumOrdinal") // Collectives are declared in the order of their IDs.
final class Rules {
    static final Rules NONE = new Rules();

    private final Map<Collective, NavigableMap<Long, Table>> tables = new EnumMap<>(Collective.class);

    /** The rules of one collective on one size of communicator. */
    static final class Table {
        private final long[] bytes;
        private final @Nullable AlgorithmChoice[] choices;

        private Table(long[] bytes, @Nullable AlgorithmChoice[] choices) {
            this.bytes = bytes;
            this.choices = choices;
        }

        /** The last rule that is not for more bytes; null if it leaves the choice open. */
        @Nullable
        AlgorithmChoice find(long messageBytes) {
            int at = Arrays.binarySearch(bytes, messageBytes);
            return bytes.length == 0 ? null : choices[at >= 0 ? at : -at - 2];
        }
    }

    private Rules() {}

    /** Reads a file, or throws a {@link VerbenaException} that gives the line of its first mistake. */
    static Rules read(Path file) {
        Rules rules = new Rules();
        Numbers numbers = new Numbers(file);
        int version = numbers.version();
        for (long left = numbers.next("the number of collectives"); left > 0; left--) {
            long id = numbers.next("a collective's ID");
            if (id > Collective.SCATTERV.ordinal()) {
                throw numbers.wrong(
                        id + " is not the ID of a collective, which is from 0 to " + Collective.SCATTERV.ordinal());
            }
            Collective kind = Collective.values()[(int) id];
            if (rules.tables.containsKey(kind)) {
                throw numbers.wrong(kind.label() + " (ID " + id + ") has rules already");
            }
            rules.tables.put(kind, readSizes(numbers, kind, version));
        }
        numbers.expectEnd();
        return rules;
    }

    private static NavigableMap<Long, Table> readSizes(Numbers numbers, Collective kind, int version) {
        NavigableMap<Long, Table> sizes = new TreeMap<>();
        for (long left = numbers.next("the number of communicator sizes"); left > 0; left--) {
            long size = numbers.next("a communicator size");
            if (!sizes.isEmpty() && size <= sizes.lastKey()) {
                throw numbers.wrong("communicator sizes must ascend, but " + size + " follows " + sizes.lastKey());
            }
            sizes.put(size, readTable(numbers, kind, version));
        }
        return sizes;
    }

    private static Table readTable(Numbers numbers, Collective kind, int version) {
        List<Algorithm> algorithms = Algorithm.of(kind);
        long count = numbers.next("the number of rules");
        if (count > UserFile.SIZE_LIMIT) {
            throw numbers.wrong("no file holds " + count + " rules");
        }
        Table table = new Table(new long[(int) count], new AlgorithmChoice[(int) count]);
        for (int i = 0; i < (int) count; i++) {
            table.bytes[i] = numbers.next("a rule's message size");
            if (i == 0 ? table.bytes[0] != 0 : table.bytes[i] <= table.bytes[i - 1]) {
                throw numbers.wrong(
                        "message sizes must start at 0 and ascend, but rule " + (i + 1) + " is for " + table.bytes[i]);
            }
            long number = numbers.next("a rule's algorithm");
            if (number > algorithms.size()) {
                throw numbers.wrong("the algorithm of " + kind.label() + " must be from 0 to " + algorithms.size()
                        + ", not " + number);
            }
            int fanout = Math.clamp(numbers.next("a rule's fanout"), 0, Integer.MAX_VALUE);
            long segment = numbers.next("a rule's segment size");
            if (version > 1 && numbers.lineGoesOn()) {
                // No algorithm here takes it from a rule.
                numbers.next("a rule's limit on requests");
            }
            if (number > 0) {
                table.choices[i] = new AlgorithmChoice(
                        algorithms.get((int) number - 1),
                        fanout == 0 ? AlgorithmChoice.DEFAULT_FANOUT : fanout,
                        segment);
            }
        }
        return table;
    }

    /** The rules for the last size that is not above this one, or else for the first. */
    @Nullable
    Table tableFor(Collective kind, long communicatorSize) {
        NavigableMap<Long, Table> sizes = tables.get(kind);
        if (sizes == null || sizes.isEmpty()) {
            return null;
        }
        return Objects.requireNonNullElse(sizes.floorEntry(communicatorSize), sizes.firstEntry())
                .getValue();
    }
}
