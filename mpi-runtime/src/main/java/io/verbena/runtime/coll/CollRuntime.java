package io.verbena.runtime.coll;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Poller;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the collectives of all communicators in a process share. Making one is cheap: components load at the first
 * collective. Call with the progress token held.
 */
public final class CollRuntime {
    private static final int MOST_IDLE_CALLS = 64;
    private static final String LAST_RESORT = "basic";

    final ScheduleCache plans = new ScheduleCache();

    private final ProcessContext context;
    private final Pml pml;
    private final ProgressEngine engine;
    private final UserBuffers buffers;
    private final UnexpectedBlocks strays;
    private final List<CallQueue> busy = new ArrayList<>();
    private final List<CollComponent.Provider> providers = new ArrayList<>();

    private @Nullable Call idle;
    private int idleCalls;
    private boolean polled;
    private boolean joined;

    public CollRuntime(ProcessContext context, Pml pml, ProgressEngine engine, UserBuffers buffers) {
        this.context = context;
        this.pml = pml;
        this.engine = engine;
        this.buffers = buffers;
        strays = new UnexpectedBlocks(pml, context.progress());
    }

    /** The collectives of a communicator. Nothing is sent, and little is allocated, before their first use. */
    public Collectives attach(CollGroup group) {
        return new Collectives(this, group);
    }

    ProcessContext context() {
        return context;
    }

    ProgressEngine engine() {
        return engine;
    }

    Pml pml() {
        return pml;
    }

    public UnexpectedBlocks strays() {
        return strays;
    }

    UserBuffers buffers() {
        return buffers;
    }

    /** Within Init, lets the components that span the job meet. See {@link CollComponent.Provider#join}. */
    public void join(CollGroup world) {
        for (CollComponent component : CollDeclarations.COLL.components()) {
            joined |= component.joinsAtInit(context.settings());
        }
        if (joined) {
            openComponents();
            engine.enter();
            try {
                for (CollComponent.Provider provider : providers) {
                    provider.join(world, pml, engine);
                }
            } catch (VerbenaException e) {
                throw context.fail(e);
            } finally {
                engine.exit();
            }
        }
    }

    /** Within Finalize, undoes {@link #join}. */
    public void leave() {
        if (joined) {
            for (CollComponent.Provider provider : providers) {
                provider.leave();
            }
        }
    }

    /** The modules of a communicator, highest priority first. */
    CollModule[] modulesFor(CollGroup group) {
        openComponents();
        List<CollModule> modules = new ArrayList<>();
        try {
            for (CollComponent.Provider provider : providers) {
                CollModule module = provider.attach(group);
                if (module != null) {
                    modules.add(module);
                }
            }
        } catch (VerbenaException e) {
            throw context.fail(e);
        }
        return modules.toArray(new CollModule[0]);
    }

    /** Whether the components wait for their first use. A GPU's driver takes long to load, and a program may ask if it is there. */
    boolean putsOffOpening() {
        boolean wanted = false;
        for (CollComponent component : CollDeclarations.COLL.components()) {
            wanted |= component.bringsDevice(context.settings());
        }
        if (wanted) {
            buffers.findDeviceBy(this::openComponents);
        }
        return wanted;
    }

    void openComponents() {
        try {
            if (providers.isEmpty()) {
                openSelected();
            }
        } catch (VerbenaException e) {
            throw context.fail(e);
        }
    }

    private void openSelected() {
        List<CollComponent> selected = new ArrayList<>(CollDeclarations.COLL.select(context.settings()));
        for (CollComponent component : CollDeclarations.COLL.components()) {
            if (component.isCalled(LAST_RESORT) && !selected.contains(component)) {
                selected.add(component);
            }
        }
        for (CollComponent component : selected) {
            CollComponent.Provider provider = component.open(context);
            providers.add(provider);
            DeviceMemory device = provider.deviceMemory();
            if (device != null) {
                buffers.use(device);
            }
        }
    }

    /** A call to describe, and then to pass to a communicator's {@link Collectives}. */
    public Call newCall(Collective kind) {
        return takeCall().begin(kind);
    }

    private Call takeCall() {
        Call call = idle;
        if (call == null) {
            return new Call(this, new Schedule(context, pml));
        }
        idle = call.next;
        call.next = null;
        idleCalls--;
        return call;
    }

    void recycle(Call call) {
        if (idleCalls < MOST_IDLE_CALLS) {
            call.next = idle;
            idle = call;
            idleCalls++;
        }
    }

    /** Has a queue driven by whoever drives progress, until it is empty. */
    void watch(CallQueue queue) {
        if (!queue.watched) {
            queue.watched = true;
            busy.add(queue);
        }
        if (!polled) {
            polled = true;
            context.progress().add(new Driver());
        }
    }

    private final class Driver implements Poller {
        @Override
        public int poll() {
            int work = 0;
            for (int i = busy.size() - 1; i >= 0; i--) {
                CallQueue queue = busy.get(i);
                work += queue.advance() ? 1 : 0;
                if (queue.isEmpty()) {
                    queue.watched = false;
                    busy.remove(i);
                }
            }
            return work;
        }
    }
}
