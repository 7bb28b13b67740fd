package io.verbena.runtime.osc;

import io.verbena.mca.Component;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.List;

/** One way to reach a window's memory. Each target is reached by the best of the selected ways that fits it. */
public abstract class OscComponent implements Component {
    static final String SM = "sm";

    private final String name;
    private final int priority;

    private OscComponent(String name, int priority) {
        this.name = name;
        this.priority = priority;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final List<Param<?>> parameters() {
        return List.of();
    }

    @Override
    public final int priority(Settings settings) {
        return priority;
    }

    /** Loads and stores, to allocated and shared windows within a host. */
    public static final class Sm extends OscComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public Sm() {
            super(SM, 100);
        }
    }

    /** Puts and gets that a BTL's device carries out. */
    public static final class DeviceRdma extends OscComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public DeviceRdma() {
            super("rdma", 50);
        }
    }

    /** Puts, gets and atomic operations that UCX carries out, under pml ucx. */
    public static final class Ucx extends OscComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public Ucx() {
            super("ucx", 60);
        }
    }

    /** Messages over the PML. They serve whatever the others do not, whether selected or not. */
    public static final class Pt2pt extends OscComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public Pt2pt() {
            super("pt2pt", 10);
        }
    }
}
