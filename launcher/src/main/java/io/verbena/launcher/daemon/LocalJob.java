package io.verbena.launcher.daemon;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.wireup.LauncherService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One job as one daemon sees it. */
final class LocalJob {
    private final DaemonContext context;
    private final JobPlan plan;
    private final KeyValueSpace values;
    private final List<LocalProc> ranks = new ArrayList<>();
    private final Map<Integer, Consumer<List<String>>> asking = new ConcurrentHashMap<>();
    private final AtomicInteger mostInits = new AtomicInteger();
    private final CountDownLatch started = new CountDownLatch(1);
    private volatile boolean stopping;

    /** How many ranks each child daemon has, with those below it, that have not been lost. */
    private final Map<ChildDaemon, Integer> below = new HashMap<>();

    private final BitSet lost = new BitSet();

    LocalJob(DaemonContext context, OutputWindow window, JobPlan plan, List<ChildDaemon> children) {
        this.context = context;
        this.plan = plan;
        for (int rank = 0; rank < plan.ranks().size(); rank++) {
            if (plan.ranks().get(rank).daemon() == context.setup().id()) {
                ranks.add(new LocalProc(context, window, this, rank));
            }
        }
        int daemons = 0;
        for (JobPlan.Proc proc : plan.ranks()) {
            daemons = Math.max(daemons, proc.daemon() + 1);
        }
        int[] onDaemon = new int[daemons];
        for (JobPlan.Proc proc : plan.ranks()) {
            onDaemon[proc.daemon()]++;
        }
        for (ChildDaemon child : children) {
            int count = 0;
            for (int daemon = 0; daemon < onDaemon.length; daemon++) {
                count += child.routesTo(daemon) ? onDaemon[daemon] : 0;
            }
            if (count > 0) {
                below.put(child, count);
            }
        }
        List<Object> parties = new ArrayList<>(ranks);
        parties.addAll(below.keySet());
        values = new KeyValueSpace(context, plan, parties);
    }

    /** Goes on without a rank. One of this host is killed, in case it is only the others who cannot reach it. */
    void lose(int number) {
        if (lost.get(number)) {
            return;
        }
        lost.set(number);
        for (LocalProc rank : ranks) {
            if (rank.number() == number) {
                rank.kill();
                values.excuse(rank);
            }
        }
        for (Map.Entry<ChildDaemon, Integer> child : below.entrySet()) {
            if (child.getKey().routesTo(plan.ranks().get(number).daemon())
                    && child.setValue(child.getValue() - 1) == 1) {
                values.excuse(child.getKey());
            }
        }
    }

    JobPlan plan() {
        return plan;
    }

    KeyValueSpace values() {
        return values;
    }

    List<LocalProc> ranks() {
        return ranks;
    }

    void noteInit(int inits) {
        if (mostInits.getAndAccumulate(inits, Math::max) < inits) {
            context.send(new RmlMessage.Registered(plan.number(), inits));
        }
    }

    /** Passes a rank's question to mpirun. */
    void ask(int rank, LauncherService service, List<String> arguments, Consumer<List<String>> reply) {
        asking.put(rank, reply);
        context.send(new RmlMessage.ServiceCall(context.setup().id(), plan.number(), rank, service, arguments));
    }

    void answer(RmlMessage.ServiceReply answer) {
        Objects.requireNonNull(asking.remove(answer.rank())).accept(answer.words());
    }

    void start(PmiServer server, PreloadedFiles preloaded) {
        try {
            RankCommands commands = new RankCommands(context, plan, ranks.size(), preloaded);
            for (int local = 0; local < ranks.size() && !stopping; local++) {
                LocalProc rank = ranks.get(local);
                ProcessBuilder builder = commands.builder(rank.number(), local);
                server.expect(rank, builder.environment());
                rank.start(builder);
            }
        } catch (VerbenaException e) {
            context.fail(e);
        } catch (IOException e) {
            context.fail(new VerbenaException(
                    "a rank cannot be started: " + e.getMessage(),
                    "Check the limits on processes and open files (ulimit -u, ulimit -n).",
                    e));
        } finally {
            started.countDown();
        }
    }

    void feed(byte[] bytes) throws InterruptedException {
        started.await();
        boolean wanted = false;
        for (LocalProc rank : ranks) {
            wanted |= plan.readsInput(rank.number()) && rank.feed(bytes);
        }
        context.send(new RmlMessage.InputTaken(wanted));
    }

    /** Returns once no more ranks will be started. */
    void stopStarting() throws InterruptedException {
        stopping = true;
        started.await();
    }
}
