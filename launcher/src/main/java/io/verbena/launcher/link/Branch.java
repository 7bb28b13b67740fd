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
public record Branch(int id, String host, @Nullable String user, int port, List<Branch> children)
        implements Serializable {
    public static final int ROOT = 0;

    /** Arranges childless branches as a tree in which none has more than {@code radix} children. Returns the top. */
    public static List<Branch> arrange(List<Branch> leaves, int radix) {
        List<Branch> top = new ArrayList<>();
        int count = Math.min(radix, leaves.size());
        for (int i = 0; i < count; i++) {
            List<Branch> share = leaves.subList(i * leaves.size() / count, (i + 1) * leaves.size() / count);
            Branch head = share.getFirst();
            top.add(new Branch(
                    head.id, head.host, head.user, head.port, arrange(share.subList(1, share.size()), radix)));
        }
        return top;
    }

    /** The numbers of this daemon and of all below it. */
    public BitSet ids() {
        BitSet ids = new BitSet();
        ids.set(id);
        for (Branch child : children) {
            ids.or(child.ids());
        }
        return ids;
    }
}
