package io.verbena.spi.btl;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/**
 * Declares a BTL. Found by {@link java.util.ServiceLoader} in every job, so it must load none of its transport's classes
 * or libraries before {@link #open}. Its priority is its exclusivity: a peer is served by the modules of the
 * highest-ranking components that reach it, and by no others.
 */
public interface BtlComponent extends Component {
    Framework<BtlComponent> FRAMEWORK =
            Framework.of("btl", BtlComponent.class, "Byte transfer layers, which carry the messages of pml ob1.");

    /** The farthest peers that a component serves. It is opened only if the job has a peer that needs it. */
    enum Reach {
        /** This process alone. */
        SELF,
        /** The other processes of this host. */
        HOST,
        /** Any other process, perhaps. */
        NETWORK
    }

    Reach reach();

    /**
     * Opens the transport: puts an entry on {@code context.self().card()}, and adds what must be driven to
     * {@code context.progress()}. Called once, at start-up or when another job is about to join. Peers' cards cannot be
     * read yet.
     *
     * @param handler takes every fragment that arrives
     * @return a module for each interface or port; none if there proves to be nothing to use
     * @throws VerbenaException if the settings cannot be met, which ends the job
     */
    List<? extends Btl> open(ProcessContext context, FragmentHandler handler);
}
