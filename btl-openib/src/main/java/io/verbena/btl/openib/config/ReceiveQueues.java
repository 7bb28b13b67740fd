package io.verbena.btl.openib.config;

import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.Source;
import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The receive queues of this process, and the sizes of fragments that follow from them.
 *
 * @param queues smallest buffers first
 * @param xrc whether the shared queues were written as X
 * @param notices what is odd about them without being wrong
 */
public record ReceiveQueues(
        List<QueueSpec> queues, boolean xrc, int eagerLimit, int maxSendSize, List<String> notices) {
    /** A request to connect names every queue pair, in one packet of the smallest MTU. */
    public static final int MAX_QUEUES = 32;

    private static final int MAX_SIZE = 64 << 20;
    private static final int MAX_COUNT = 1 << 20;
    private static final int LEAST_FRAGMENT = 64;

    static String standard(long eagerLimit, long maxSendSize) {
        return "S,128,256,192,128:S,2048,1024,1008,64:S," + eagerLimit + ",1024,1008,64:S," + maxSendSize
                + ",1024,1008,64";
    }

    /**
     * Reads the user's queues; or else the device file's; or else the default ones.
     *
     * @param canShare false for iWARP, which never resends to a queue that was empty, and for a device without shared queues
     */
    public static ReceiveQueues of(Settings settings, @Nullable Setting fromDeviceFile, boolean canShare) {
        if (settings.isSet(DataParams.RECEIVE_QUEUES)) {
            return read(settings, settings.setting(DataParams.RECEIVE_QUEUES));
        }
        if (fromDeviceFile != null) {
            return read(settings, fromDeviceFile);
        }
        long eager = Math.max(LEAST_FRAGMENT, settings.get(DataParams.EAGER_LIMIT));
        long send = settings.get(DataParams.MAX_SEND_SIZE);
        eager = settings.isSet(DataParams.EAGER_LIMIT) ? eager : Math.min(eager, send);
        String text = canShare ? standard(eager, send) : "P,256,128:P," + eager + ",32:P," + send + ",16";
        ReceiveQueues read = read(settings, new Setting(DataParams.RECEIVE_QUEUES.name(), text, Source.DEFAULT));
        return new ReceiveQueues(read.queues, false, read.eagerLimit, read.maxSendSize, List.of());
    }

    /** The kinds and sizes of the queues, which two ranks must have in common to connect. */
    public String signature() {
        StringJoiner text = new StringJoiner(":");
        for (QueueSpec queue : queues) {
            text.add((queue instanceof QueueSpec.Shared ? "S," : "P,") + queue.size());
        }
        return text.toString();
    }

    private static ReceiveQueues read(Settings settings, Setting setting) {
        List<String> notices = new ArrayList<>();
        List<QueueSpec> queues = new ArrayList<>();
        int xrc = 0;
        for (String entry : setting.text().split(":", -1)) {
            if (!entry.isBlank()) {
                Entry fields = new Entry(setting, entry.strip());
                QueueSpec queue = fields.queue(settings.get(DataParams.RESIZE_SRQ), notices);
                checkPoolHolds(settings, fields, queue);
                queues.add(queue);
                xrc += fields.letter().equals("X") ? 1 : 0;
            }
        }
        if (queues.isEmpty() || queues.size() > MAX_QUEUES) {
            throw setting.invalid(
                    "a list of 1 to " + MAX_QUEUES + " queues", "Write, for example, P,128,256:S,65536,256.");
        }
        if (xrc > 0) {
            checkXrc(settings, setting, xrc == queues.size());
        }
        queues.sort(Comparator.comparingInt(QueueSpec::size));
        int largest = queues.getLast().size();
        if (largest < LEAST_FRAGMENT) {
            throw setting.invalid(
                    "a list whose largest buffers hold " + LEAST_FRAGMENT + " bytes or more", "Raise the last size.");
        }
        int eager = fit(settings, DataParams.EAGER_LIMIT, setting, largest);
        int send = fit(settings, DataParams.MAX_SEND_SIZE, setting, largest);
        if (largest > Math.max(eager, send)) {
            notices.add("The largest buffers in " + setting.name() + " hold " + largest
                    + " bytes, but no fragment is longer than " + Math.max(eager, send)
                    + ", so the rest is wasted.\n  Fix:   Lower that size, or raise " + DataParams.MAX_SEND_SIZE + ".");
        }
        eager = settings.isSet(DataParams.EAGER_LIMIT) ? eager : Math.min(eager, send);
        return new ReceiveQueues(List.copyOf(queues), xrc > 0, eager, Math.max(eager, send), notices);
    }

    private static void checkXrc(Settings settings, Setting setting, boolean onlyXrc) {
        if (!onlyXrc) {
            throw setting.invalid("either all X queues or none", "Write X for every queue, or S for each X.");
        }
        if (settings.get(PortParams.BTLS_PER_LID) > 1) {
            throw setting.invalid(
                    "free of X queues when " + PortParams.BTLS_PER_LID + " is over 1", "Write S for each X.");
        }
    }

    private static void checkPoolHolds(Settings settings, Entry entry, QueueSpec queue) {
        int cap = settings.get(DataParams.FREE_LIST_MAX);
        int need = queue.buffers() + (queue instanceof QueueSpec.PerPeer perPeer ? perPeer.reserve() : 0);
        if (cap > 0 && cap < need) {
            throw settings.setting(DataParams.FREE_LIST_MAX)
                    .invalid(
                            "at least " + need + ", the buffers of the receive queue " + entry.text,
                            "Raise it, or ask for fewer buffers in " + DataParams.RECEIVE_QUEUES + ".");
        }
    }

    /** A limit that the user set must fit the largest buffer; a default shrinks to it. */
    private static int fit(Settings settings, Param<Long> limit, Setting queues, int largest) {
        long value = settings.get(limit);
        if (value > largest && settings.isSet(limit)) {
            throw queues.invalid(
                    "a list whose largest buffers hold " + limit + ", " + value + " bytes",
                    "Raise the last queue's size, or lower " + limit + ".");
        }
        return (int) Math.min(value, largest);
    }

    /** The fields of one queue, as written. */
    private static final class Entry {
        private final Setting setting;
        private final String text;
        private final String[] fields;

        Entry(Setting setting, String text) {
            this.setting = setting;
            this.text = text;
            fields = text.split(",", -1);
        }

        String letter() {
            return fields[0].strip().toUpperCase(Locale.ROOT);
        }

        QueueSpec queue(boolean resize, List<String> notices) {
            boolean perPeer = letter().equals("P");
            if (!perPeer && !letter().equals("S") && !letter().equals("X")) {
                throw wrong("starts with neither P, S nor X");
            }
            if (fields.length < 3 || fields.length > (perPeer ? 6 : 7)) {
                throw wrong("needs 2 to " + (perPeer ? 5 : 6) + " numbers");
            }
            int size = field(1, "size", 0, MAX_SIZE);
            int buffers = field(2, "num", 256, MAX_COUNT);
            int low = field(3, "low", buffers - buffers / 4, MAX_COUNT);
            if (buffers <= low) {
                throw wrong("must have more buffers (num, " + buffers + ") than its low mark (" + low + ")");
            }
            return perPeer ? perPeer(size, buffers, low, notices) : shared(size, buffers, low, resize);
        }

        private QueueSpec perPeer(int size, int buffers, int low, List<String> notices) {
            int window = field(4, "window", 2 * (buffers - low), MAX_COUNT);
            if (window == 0) {
                throw wrong("must have a window above 0");
            }
            if (window < buffers - low) {
                notices.add("The window of " + text + " in " + setting.name() + " is below num - low, "
                        + (buffers - low) + ", and credits are never returned in smaller lots than that.");
            }
            return new QueueSpec.PerPeer(
                    size, buffers, low, window, field(5, "reserve", 2 * buffers / window, MAX_COUNT));
        }

        private QueueSpec shared(int size, int buffers, int low, boolean resize) {
            int sends = field(4, "sends", low / 4, MAX_COUNT);
            int initial = field(5, "init", buffers / 4, MAX_COUNT);
            int limit = field(6, "limit", (initial - initial / 4) / 4, MAX_COUNT);
            if (initial > buffers || limit > buffers) {
                throw wrong("must have no " + (initial > buffers ? "init" : "limit") + " above its num, " + buffers);
            }
            // With none of either, nothing could ever be sent.
            return new QueueSpec.Shared(
                    size, buffers, low, Math.max(1, sends), resize ? Math.max(1, initial) : buffers, limit);
        }

        private int field(int index, String name, int fallback, int most) {
            String digits = index < fields.length ? fields[index].strip() : "";
            if (digits.isEmpty()) {
                return Math.max(1, fallback);
            }
            try {
                return Objects.checkIndex(Integer.parseInt(digits), most + 1);
            } catch (NumberFormatException | IndexOutOfBoundsException e) {
                throw wrong("has \"" + digits + "\" for its " + name + ", not a decimal number from 0 to " + most);
            }
        }

        private VerbenaException wrong(String what) {
            return new VerbenaException(
                    "The queue \"" + text + "\" in " + setting.name() + " " + what + ".\n  Where: " + setting.where(),
                    "Write P,size,num[,low[,window[,reserve]]] or S,size,num[,low[,sends[,init[,limit]]]], with colons between queues.");
        }
    }
}
