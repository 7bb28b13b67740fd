package mpi.tool;

import io.verbena.api.ProcessRuntime;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.Validation;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import mpi.MPIException;

/** An MCA parameter of this process. */
public final class ControlVariable {
    private final Param<?> param;
    private final Catalog catalog;

    ControlVariable(Param<?> param, Catalog catalog) {
        this.param = param;
        this.catalog = catalog;
    }

    /** Returns the full name, such as {@code btl_tcp_eager_limit}. */
    public String name() {
        return param.name();
    }

    /** Returns what the variable does. */
    public String description() {
        return param.help();
    }

    /** Returns the level, which MPI calls verbosity: 1-3 for users, 4-6 for tuners, 7-9 for developers. */
    public int level() {
        return param.level();
    }

    /** Returns the type: integer, size, boolean, text, list, choice or flags. */
    public String type() {
        return param.kind();
    }

    /** Returns the values that have names, each with its number. */
    public Map<String, Integer> enumerators() {
        return param.enumerators();
    }

    /** Returns who set the value, such as {@code default} or {@code file (/etc/x.conf:3)}. */
    public String source() {
        return Settings.load().source(param).toString();
    }

    /**
     * Returns the value: a size in decimal bytes, a boolean as {@code true} or {@code false}, a choice by name.
     *
     * @throws MPIException if its source gave a value that is not allowed
     */
    public String read() throws MPIException {
        try {
            return Settings.load().text(param);
        } catch (VerbenaException e) {
            throw Tool.refusal(e);
        }
    }

    /**
     * Returns the value as a number: 0 or 1 for a boolean, a choice's number, or the sum of the flags.
     *
     * @throws MPIException if it is text or a list, or its source gave a value that is not allowed
     */
    public long readLong() throws MPIException {
        String text = read();
        return switch (type()) {
            case "integer", "size" -> Long.parseLong(text);
            case "boolean" -> Boolean.parseBoolean(text) ? 1 : 0;
            case "choice", "flags" ->
                Arrays.stream(text.split(",", -1))
                        .mapToLong(label -> enumerators().getOrDefault(label, 0))
                        .reduce(0, (a, b) -> a | b);
            default -> throw new MPIException(name() + " is not a number; call read().");
        };
    }

    /** Tells whether {@link #write} would take a valid value now. */
    public boolean isWritable() {
        return whyFixed().isEmpty();
    }

    /**
     * Sets the value for this process, written as in a parameter file. It beats every source but the override file.
     * Give every rank the same value. After Init only a few variables can change, such as the choice of a collective's
     * algorithm; the change applies to the communicators made from then on.
     *
     * @throws MPIException if the value is not allowed or the variable is not writable; nothing has then changed
     */
    public void write(String value) throws MPIException {
        Optional<String> reason = whyFixed();
        if (reason.isPresent()) {
            throw new MPIException(name() + " cannot be written: " + reason.get() + ".");
        }
        try {
            Validation.check(Settings.load().with(param, value), catalog);
            Settings.load().write(param, value);
        } catch (VerbenaException e) {
            throw Tool.refusal(e);
        }
    }

    /**
     * Sets a number, as {@link #write(String)} does.
     *
     * @throws MPIException if the value is not allowed or the variable is not writable
     */
    public void write(long value) throws MPIException {
        write(Long.toString(value));
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name();
    }

    boolean hasMember(String other) {
        return param.isFamily() && other.startsWith(name() + "_");
    }

    private Optional<String> whyFixed() {
        if (!Settings.load().isWritable(param)) {
            return Optional.of(param.isReadOnly() ? "it is read-only" : "it is fixed by the " + source());
        }
        if (ProcessRuntime.current() != null && !param.isLive()) {
            return Optional.of("Init has already acted on it, so write it before Init");
        }
        return Optional.empty();
    }
}
