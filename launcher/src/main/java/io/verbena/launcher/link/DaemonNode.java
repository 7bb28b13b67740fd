package io.verbena.launcher.link;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A daemon to start, and those that it starts in turn.
 *
 * @param id the daemon's number; mpirun's own is {@link #ROOT}
 * @param port the ssh port, or 0 for the default
 */
public record DaemonNode(int id, String host, @Nullable String user, int port, List<DaemonNode> children)
        implements Serializable {
    public static final int ROOT = 0;

    /** Arranges childless nodes as a tree in which none has more than {@code radix} children. Returns the top. */
    public static List<DaemonNode> arrange(List<DaemonNode> leaves, int radix) {
        List<DaemonNode> top = new ArrayList<>();
        int count = Math.min(radix, leaves.size());
        for (int i = 0; i < count; i++) {
            List<DaemonNode> share = leaves.subList(i * leaves.size() / count, (i + 1) * leaves.size() / count);
            DaemonNode head = share.getFirst();
            top.add(new DaemonNode(
                    head.id, head.host, head.user, head.port, arrange(share.subList(1, share.size()), radix)));
        }
        return top;
    }

    /** The numbers of this daemon and of all below it. */
    public BitSet ids() {
        BitSet ids = new BitSet();
        ids.set(id);
        for (DaemonNode child : children) {
            ids.or(child.ids());
        }
        return ids;
    }
}
