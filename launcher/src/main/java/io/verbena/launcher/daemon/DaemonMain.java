package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonLink;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import io.verbena.platform.linux.LocalHost;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The daemon of a host other than mpirun's. It talks to its parent on standard input and output or, given the ticket of a {@link CallBack}, on a socket. */
public final class DaemonMain implements DaemonLink.Listener {
    private static final int SIGNAL_GRACE_SECONDS = 3;

    private final DaemonLink parent;
    private final Spawner spawner;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch parentGone = new CountDownLatch(1);
    private volatile @Nullable Daemon daemon;
    private int timeoutSeconds;
    private volatile boolean scheduled;

    private DaemonMain(DaemonLink parent, Spawner spawner) {
        this.parent = parent;
        this.spawner = spawner;
    }

    public static void main(String[] arguments) throws InterruptedException {
        // Parent and reaper both take the end of this process for the failure that it is.
        Thread.setDefaultUncaughtExceptionHandler((_, bug) -> {
            bug.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        CountDownLatch served = new CountDownLatch(1);
        // A scheduler signals all of a job's processes at once, and the ranks' last words have yet to pass through
        // here.
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                try {
                    served.await(SIGNAL_GRACE_SECONDS, TimeUnit.SECONDS);
                } catch (InterruptedException e) {
                    interrupt();
                }
            }
        });
        try {
            if (arguments.length == 0) {
                serve(System.in, new FileOutputStream(FileDescriptor.out), ProcessBuilder::start);
            } else {
                try (Socket parent = CallBack.call(Path.of(arguments[0]))) {
                    serve(parent.getInputStream(), CallBack.outputOf(parent), ProcessBuilder::start);
                }
            }
        } catch (IOException e) {
            System.err.println("the daemon cannot reach its parent: " + e.getMessage());
            Runtime.getRuntime().halt(1);
        } finally {
            served.countDown();
        }
    }

    /** Serves a parent until it says stop, or is lost. */
    public static void serve(InputStream in, OutputStream out, Spawner spawner)
            throws IOException, InterruptedException {
        // The shell's banner may have left a line open.
        out.write(("\n" + DaemonLink.GREETING + VerbenaVersion.NUMBER + "\n").getBytes(StandardCharsets.US_ASCII));
        out.flush();
        DaemonLink parent =
                new DaemonLink(new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII)), out);
        DaemonMain main = new DaemonMain(parent, spawner);
        Threads.start("parent link", () -> parent.listen(main));
        main.stopped.await();
        // The parent closes the link once it has read all that is queued here.
        main.parentGone.await();
        parent.close();
    }

    @Override
    public void received(RmlMessage message) {
        Daemon running = daemon;
        if (message instanceof RmlMessage.Setup setup) {
            start(setup);
        } else if (running != null) {
            if (message instanceof RmlMessage.Signal signal) {
                // mpirun stops along with its ranks, and cannot beat until it continues.
                parent.setTimeout(signal.name().equals("STOP") ? 0 : timeoutSeconds);
            }
            running.receive(message);
        } else if (message instanceof RmlMessage.Stop) {
            sendUp(new RmlMessage.Stopped());
        }
    }

    @Override
    public void closed() {
        parentGone.countDown();
        received(new RmlMessage.Stop());
    }

    @Override
    public void broken(String why) {
        parent.send(new RmlMessage.Failure(
                1, "the daemon on host " + LocalHost.name() + " gave up, as its parent " + why + "."));
        closed();
    }

    @Override
    public boolean outlastsSilence(int seconds) {
        return scheduled;
    }

    private void start(RmlMessage.Setup setup) {
        scheduled = setup.starter().isScheduler();
        try {
            Map<String, String> environment = new HashMap<>(System.getenv());
            environment.putAll(setup.environment());
            Settings settings = new SettingsLoader(environment, System.getProperties()).load();
            timeoutSeconds = settings.get(LaunchParams.SILENCE_TIMEOUT);
            parent.setTimeout(timeoutSeconds);
            for (String name : scheduled ? Signals.forwarded(settings) : List.<String>of()) {
                if (!Signals.isJobControl(name)) {
                    Signals.handle(name, _ -> parent.send(new RmlMessage.Signalled(name)));
                }
            }
            daemon = new Daemon(setup, settings, spawner, this::sendUp);
        } catch (VerbenaException e) {
            parent.send(DaemonContext.failure(setup.host(), e));
        }
    }

    private void sendUp(RmlMessage message) {
        parent.send(message);
        if (message instanceof RmlMessage.Stopped) {
            stopped.countDown();
        }
    }
}
