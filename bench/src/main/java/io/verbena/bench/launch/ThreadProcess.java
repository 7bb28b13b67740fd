package io.verbena.bench.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A thread that poses as a process. Nothing can signal it: it ends when its work does. */
final class ThreadProcess extends Process {
    /** What the process does. */
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private final InputStream output;
    private final OutputStream input;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    ThreadProcess(InputStream output, OutputStream input, Work work) {
        this.output = output;
        this.input = input;
        Thread.ofVirtual().start(() -> {
            try {
                work.run();
                status.complete(0);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            } finally {
                status.complete(1);
            }
        });
    }

    @Override
    public OutputStream getOutputStream() {
        return input;
    }

    @Override
    public InputStream getInputStream() {
        return output;
    }

    @Override
    public InputStream getErrorStream() {
        return InputStream.nullInputStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
        try {
            return status.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public int exitValue() {
        if (!status.isDone()) {
            throw new IllegalThreadStateException();
        }
        return status.join();
    }

    @Override
    public void destroy() {}

    @Override
    public long pid() {
        return Long.MAX_VALUE;
    }

    /** The launcher asks for a handle only to kill with it. */
    @Override
    public ProcessHandle toHandle() {
        return (ProcessHandle) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ProcessHandle.class}, (_, _, _) -> false);
    }
}
