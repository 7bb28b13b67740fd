package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.PosixFile;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.net.SecretProof;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.ProcessContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The file by whose inode the kernel knows a host's XRC domain. Its name follows from the job's secret, so no other user can
 * make it first, and goes once every rank has opened it. Ranks that see different files only share less.
 */
public final class XrcDomainFile {
    private static final int OWNER_ONLY = 0x180;
    private static final int NAME_BYTES = 16;

    final int descriptor;
    private final long id;
    private @Nullable String name;

    public XrcDomainFile(ProcessContext context) {
        Job job = context.self().job();
        byte[] host = ("xrc " + context.hosts().hostOf(context.self().rank())).getBytes(StandardCharsets.UTF_8);
        String path = System.getProperty("java.io.tmpdir") + "/verbena-xrc-"
                + HexFormat.of()
                        .formatHex(SecretProof.sign(job.secret(), host, ByteBuffer.allocate(NAME_BYTES))
                                .array());
        descriptor = PosixFile.open(path, Linux.O_RDONLY | Linux.O_CREAT, OWNER_ONLY);
        if (descriptor < 0) {
            throw new VerbsException(
                    path + " cannot be made: " + Libc.strerror(-descriptor),
                    "Set java.io.tmpdir to a folder that the ranks can write.");
        }
        name = path;
        try {
            Map<String, Object> inode =
                    Files.readAttributes(ProcFs.ROOT.resolve("self/fd/" + descriptor), "unix:dev,ino");
            id = (job.id()
                                    + ((long) Objects.requireNonNull(inode.get("dev")) << 40)
                                    + (long) Objects.requireNonNull(inode.get("ino")))
                            << 1
                    | 1;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for the ranks of a host that share the domain, and never 0. */
    public long id() {
        return id;
    }

    /** Call once the ranks have exchanged their cards. */
    public void unlink() {
        if (name != null) {
            PosixFile.unlink(name);
            name = null;
        }
    }

    public void close() {
        unlink();
        PosixFile.close(descriptor);
    }
}
