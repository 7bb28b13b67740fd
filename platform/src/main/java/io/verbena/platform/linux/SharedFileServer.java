package io.verbena.platform.linux;

import io.verbena.platform.abi.Linux;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hands this process's {@link SharedFile}s to peers in other containers, which cannot reach them through {@code /proc}. It
 * listens in mpirun's session directory, for peers with a network of their own, and on an abstract socket, for peers that
 * do not see that directory. Anyone can connect to the latter, so each file has a random token that its peers must show.
 */
public final class SharedFileServer implements AutoCloseable {
    private static final String ABSTRACT = "\0verbena-";
    private static final int TOKEN_BYTES = 16;
    private static final int PATIENCE_MILLIS = 5000;

    /** Six random bytes make eight characters, for which a socket's path has room. */
    private static final int NAME_BYTES = 6;

    private final String name = Base64.getUrlEncoder().encodeToString(LocalHost.randomBytes(NAME_BYTES));
    private final List<Integer> listeners = new ArrayList<>();
    private final Map<String, Integer> files = new HashMap<>();
    private final String reach;

    /** Starts to listen. */
    public SharedFileServer() {
        Path directory = directory();
        String inDirectory = directory != null && listen(directory.resolve(name).toString()) ? keyOf(directory) : name;
        reach = inDirectory + " " + (listen(ABSTRACT + name) ? Namespaces.network() : name);
    }

    /** Whether a server would be reached from other networks. */
    public static boolean canUseDirectory() {
        Path directory = directory();
        return directory != null && Files.isWritable(directory);
    }

    /** Two processes can fetch each other's files if their answers have a word in common. */
    public String reach() {
        return reach;
    }

    /** Returns what {@link #fetch} needs. */
    synchronized String offer(int descriptor) {
        String token = HexFormat.of().formatHex(LocalHost.randomBytes(TOKEN_BYTES));
        files.put(token, descriptor);
        return name + ":" + token;
    }

    synchronized void withdraw(int descriptor) {
        files.values().remove(descriptor);
    }

    /** Returns a descriptor of another process's file, or minus {@code errno}. */
    static int fetch(String name, String token) {
        Path directory = directory();
        int socket = directory == null
                ? -1
                : DescriptorPassing.connect(directory.resolve(name).toString());
        socket = socket >= 0 ? socket : DescriptorPassing.connect(ABSTRACT + name);
        if (socket < 0) {
            return socket;
        }
        int result = DescriptorPassing.write(socket, token.getBytes(StandardCharsets.US_ASCII));
        result = result < 0 ? result : DescriptorPassing.receive(socket);
        PosixFile.close(socket);
        return result;
    }

    @Override
    public synchronized void close() {
        // This ends the threads' accept.
        listeners.forEach(listener -> NativeLibrary.LIBC.status("shutdown", listener, Linux.SHUT_RDWR));
        listeners.clear();
    }

    private boolean listen(String address) {
        int listener = DescriptorPassing.listen(address);
        if (listener >= 0) {
            listeners.add(listener);
            Thread.ofPlatform().daemon().name("verbena-shared-files").start(() -> serve(listener));
        }
        return listener >= 0;
    }

    private void serve(int listener) {
        for (int socket = 0; socket != -Linux.EINVAL; ) {
            socket = DescriptorPassing.accept(listener);
            if (socket >= 0) {
                answer(
                        socket,
                        new String(
                                DescriptorPassing.read(socket, 2 * TOKEN_BYTES, PATIENCE_MILLIS),
                                StandardCharsets.US_ASCII));
                PosixFile.close(socket);
            } else {
                // Descriptors may be short for a while.
                LockSupport.parkNanos(1_000_000);
            }
        }
        PosixFile.close(listener);
    }

    private synchronized void answer(int socket, String token) {
        Integer descriptor = files.get(token);
        if (descriptor != null) {
            DescriptorPassing.send(socket, descriptor);
        }
    }

    private static @Nullable Path directory() {
        String socket = System.getenv("VERBENA_PMI_SOCKET");
        return socket == null ? null : Path.of(socket).getParent();
    }

    private static String keyOf(Path directory) {
        try {
            return Files.getAttribute(directory, "unix:dev") + ":" + Files.getAttribute(directory, "unix:ino");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
