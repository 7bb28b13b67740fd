package io.verbena.runtime.io;

import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One process's handle on a file that a communicator has opened. Use with the progress token held. Every method may throw
 * {@link MpiError}, and a collective one then does on all ranks.
 */
public final class OpenFile {
    private static final long DISPLACEMENT_CURRENT = -54278278;
    private static final int SEEK_SET = 600;
    private static final int SEEK_CUR = 602;
    private static final int SEEK_END = 604;

    private final IoRuntime runtime;
    private final InternalComm internal;
    private final String name;
    private final AccessMode mode;
    private final Descriptor file;
    private final SharedPointer shared;
    private final IoThread background;
    private final Map<String, String> given = new LinkedHashMap<>();
    private Hints hints;
    private View view = View.WHOLE;
    private long position;
    private boolean atomic;

    /** Collective. It takes over the communicator only if it succeeds. */
    public OpenFile(IoRuntime runtime, InternalComm internal, String name, int flags, Map<String, String> hints) {
        this.runtime = runtime;
        this.internal = internal;
        this.name = name;
        internal.checkSame(flags, "the access mode");
        mode = new AccessMode(flags);
        given.putAll(hints);
        this.hints = Hints.of(runtime, given);
        file = openEverywhere();
        boolean willing = Hints.allowRewritingGaps(given) && runtime.settings.get(IoDeclarations.LOCKS);
        if (Arrays.stream(internal.allGather(willing ? 1 : 0)).sum() == internal.size()) {
            file.allowRewritingGaps();
        }
        shared = new SharedPointer(runtime, internal, position);
        background = new IoThread(runtime);
    }

    /** Rank 0 goes first, since only one rank can create the file. No rank writes before all know its size. */
    private Descriptor openEverywhere() {
        List<Descriptor> opened = new ArrayList<>();
        try {
            for (boolean first : new boolean[] {true, false}) {
                internal.together(() -> {
                    if (first == (internal.rank() == 0)) {
                        opened.add(new Descriptor(runtime, name, mode, first, hints));
                        position =
                                mode.has(AccessMode.APPEND) ? opened.getFirst().size() : 0;
                    }
                });
            }
            return opened.getFirst();
        } catch (MpiError e) {
            opened.forEach(Descriptor::close);
            throw e;
        }
    }

    public static void delete(String name) {
        Descriptor.delete(name);
    }

    /** Collective. Runs a step of the caller's, such as a check of arguments. */
    public void together(Runnable step) {
        internal.together(step);
    }

    /**
     * Carries out a call, or starts it if it is for the background.
     *
     * @param collective whether all ranks make the call, and so must hear of a bad argument
     * @param described gives the call, or throws
     * @param representation null if the file holds the bytes of memory
     */
    public FileAccess access(
            boolean collective, Supplier<FileCall> described, @Nullable Representation representation) {
        FileCall call = null;
        FileAccess access = null;
        MpiError refusal = null;
        try {
            call = described.get();
            access = prepare(call, representation);
        } catch (MpiError e) {
            refusal = e;
        }
        try {
            if (collective) {
                internal.agree(refusal);
            }
            if (call == null || access == null) {
                throw Objects.requireNonNull(refusal);
            }
            place(call, access);
            carryOut(call.manner(), access);
            return access;
        } catch (MpiError e) {
            if (access != null) {
                access.discard();
            }
            throw e;
        }
    }

    private FileAccess prepare(FileCall call, @Nullable Representation representation) {
        mode.checkAllows(call.write());
        if (call.pointer() != FileCall.Pointer.SHARED) {
            mode.checkSeekable();
        }
        FileAccess access = new FileAccess(runtime.instance.buffers(), view, call, representation);
        try {
            access.place(
                    switch (call.pointer()) {
                        case NONE -> view.positionOf(call.offset());
                        case INDIVIDUAL -> position;
                        case SHARED -> 0;
                    });
            return access;
        } catch (MpiError e) {
            access.discard();
            throw e;
        }
    }

    private void place(FileCall call, FileAccess access) {
        if (call.pointer() == FileCall.Pointer.INDIVIDUAL) {
            position += access.length;
        } else if (call.pointer() == FileCall.Pointer.SHARED && call.manner() == FileCall.Manner.TOGETHER) {
            long start = shared.advanceInOrder(access.length);
            internal.together(() -> access.place(start));
        } else if (call.pointer() == FileCall.Pointer.SHARED) {
            access.place(shared.advance(access.length));
        }
    }

    private void carryOut(FileCall.Manner manner, FileAccess access) {
        if (manner == FileCall.Manner.BACKGROUND) {
            background.start(access, sieveFor(access));
            return;
        }
        background.drain();
        boolean together = manner == FileCall.Manner.TOGETHER && internal.size() > 1;
        if (!together || atomic || !TwoPhaseIo.tryRun(runtime, internal, file, access, hints)) {
            access.attempt(() -> {
                try (DataSieving sieve = sieveFor(access)) {
                    runtime.withoutToken(sieve);
                }
            });
        }
        if (together) {
            // A conversion may fail too, and the others must hear of it.
            access.deliver();
            internal.agree(access.failure);
        }
        access.finish();
    }

    private DataSieving sieveFor(FileAccess access) {
        return new DataSieving(runtime, file, access, hints.bufferSize(), atomic);
    }

    /** Collective. Sets both pointers to the view's start, and returns its displacement. */
    public long setView(long displacement, TypeMap element, TypeMap type) {
        background.drain();
        View[] next = {view};
        internal.together(() -> {
            boolean current = mode.has(AccessMode.SEQUENTIAL) && displacement == DISPLACEMENT_CURRENT;
            next[0] = View.of(
                    current ? view.offsetOf(shared.advance(0)) : displacement,
                    element,
                    type,
                    !mode.has(AccessMode.RDONLY));
        });
        view = next[0];
        position = 0;
        shared.set(0);
        internal.barrier();
        return view.displacement();
    }

    public void seek(long offset, int whence) {
        mode.checkSeekable();
        position = resolve(offset, whence, position);
    }

    /** Collective. */
    public void seekShared(long offset, int whence) {
        mode.checkSeekable();
        internal.checkSame(offset, "the offset");
        internal.checkSame(whence, "the origin of the seek");
        internal.together(() -> {
            if (internal.rank() == 0) {
                shared.set(resolve(offset, whence, shared.advance(0)));
            }
        });
    }

    private long resolve(long offset, int whence, long current) {
        long from = switch (whence) {
            case SEEK_SET -> 0;
            case SEEK_CUR -> current / view.unit();
            case SEEK_END -> Math.ceilDiv(view.positionAt(size()), view.unit());
            default -> throw new MpiError(ErrorClass.ARG, whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
        };
        return view.positionOf(from + offset);
    }

    /** In elementary types. */
    public long position() {
        mode.checkSeekable();
        return position / view.unit();
    }

    /** In elementary types. */
    public long sharedPosition() {
        return shared.advance(0) / view.unit();
    }

    /** Where in the file an elementary type of the view lies. */
    public long byteOffset(long offset) {
        view.limitOf(view.positionOf(offset), 0);
        return view.offsetOf(view.positionOf(offset));
    }

    public long size() {
        background.drain();
        return file.size();
    }

    /** Collective. */
    public void resize(long size) {
        changeSize(size, () -> file.resize(size));
    }

    /** Collective. */
    public void preallocate(long size) {
        changeSize(size, () -> file.preallocate(size));
    }

    private void changeSize(long size, Runnable change) {
        mode.checkAllows(true);
        mode.checkSeekable();
        background.drain();
        internal.checkSame(size, "the size");
        if (size < 0) {
            throw new MpiError(ErrorClass.ARG, "a file's size cannot be " + size);
        }
        internal.together(() -> {
            if (internal.rank() == 0) {
                runtime.withoutToken(change);
            }
        });
    }

    /** Collective. */
    public void sync() {
        background.drain();
        internal.together(() -> {
            if (!mode.has(AccessMode.RDONLY)) {
                runtime.withoutToken(file::sync);
            }
        });
    }

    /** Collective. */
    public void setAtomic(boolean wanted) {
        background.drain();
        internal.checkSame(wanted ? 1 : 0, "the atomicity");
        internal.together(() -> {
            if (wanted) {
                checkLocks();
            }
        });
        atomic = wanted;
    }

    private void checkLocks() {
        if (!runtime.settings.get(IoDeclarations.LOCKS)) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "atomic mode needs locks, but " + IoDeclarations.LOCKS.name() + " is off");
        }
        synchronized (file) {
            try {
                file.lock(!file.isReadable(), 0, 1);
            } catch (MpiError e) {
                throw new MpiError(ErrorClass.UNSUPPORTED_OPERATION, e.detail(), e);
            }
            file.unlock();
        }
    }

    public boolean isAtomic() {
        return atomic;
    }

    public int accessMode() {
        return mode.flags();
    }

    public ProcessGroup group() {
        return internal.communicator().local().group();
    }

    public void addHints(Map<String, String> more) {
        given.putAll(more);
        hints = Hints.of(runtime, given);
    }

    /** The hints that were given, and the values in force of those that govern the merging. */
    public Map<String, String> hints() {
        Map<String, String> all = new LinkedHashMap<>(given);
        all.put("cb_buffer_size", Long.toString(hints.bufferSize()));
        all.put(Hints.REWRITE_GAPS, file.rewritesGaps() ? "enable" : "disable");
        all.put("cb_nodes", Integer.toString(Math.min(hints.aggregators(), internal.size())));
        return all;
    }

    /** Collective. The handle is gone even if this throws. */
    public void close() {
        background.close();
        try {
            internal.together(() -> runtime.withoutToken(file::close));
            if (mode.has(AccessMode.DELETE_ON_CLOSE)) {
                internal.together(() -> {
                    if (internal.rank() == 0) {
                        delete(name);
                    }
                });
            }
        } finally {
            shared.close();
            internal.close();
        }
    }
}
