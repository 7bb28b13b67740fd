package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one MCA parameter. Parsing, validation, ompi_info, MPI_T and the reference page all come from it.
 *
 * <pre>{@code
 * static final Param<Long> EAGER_LIMIT = Param.size("btl_tcp_eager_limit")
 *         .defaultValue("64k").range("1k", "1g").level(4)
 *         .help("Largest message sent without a handshake.");
 * }</pre>
 *
 * <p>A declaration holds no value: ask {@link Settings#get}.
 *
 * @param <T> the type of its values
 */
public final class Param<T> {
    private static final List<String> AUDIENCES = List.of("user", "tuner", "dev");
    private static final List<String> DEPTHS = List.of("basic", "detail", "all");

    private final Builder<T> declared;
    private final String help;

    private Param(Builder<T> declared, String help) {
        this.declared = declared;
        this.help = help;
    }

    /** Starts to declare a count of bytes, such as {@code 32k} or {@code 0x8000}. It is never negative by default. */
    public static Builder<Long> size(String name) {
        return new Builder<>(name, NumberType.SIZE);
    }

    /** Starts to declare an integer. */
    public static Builder<Integer> integer(String name) {
        return new Builder<>(name, NumberType.INTEGER);
    }

    /** Starts to declare a boolean that can also be left to us: negative for auto, 0 for off, positive for on. */
    public static Builder<Integer> threeWay(String name) {
        return integer(name)
                .defaultValue("auto")
                .named("auto", -1)
                .named("false", 0)
                .named("true", 1)
                .named("no", 0)
                .named("yes", 1)
                .named("disabled", 0)
                .named("enabled", 1);
    }

    /** Starts to declare a boolean. */
    public static Builder<Boolean> bool(String name) {
        return new Builder<>(name, BooleanType.INSTANCE);
    }

    /** Starts to declare free text, empty by default. */
    public static Builder<String> string(String name) {
        return new Builder<>(name, StringType.INSTANCE);
    }

    /** Starts to declare a comma list, empty by default. */
    public static Builder<List<String>> list(String name) {
        return new Builder<>(name, ListType.INSTANCE);
    }

    /** Starts to declare a choice of one constant, the first by default. {@link Enumerator} gives the spelling. */
    public static <E extends Enum<E>> Builder<E> enumeration(String name, Class<E> constants) {
        return new Builder<>(name, new EnumType<>(constants, false));
    }

    /** Starts to declare a choice of any constants, none by default. {@link Enumerator} gives the spelling. */
    public static <E extends Enum<E>> Builder<Set<E>> flags(String name, Class<E> constants) {
        return new Builder<>(name, new FlagsType<>(constants));
    }

    /** Returns the full name, such as {@code btl_tcp_eager_limit}. */
    public String name() {
        return declared.name;
    }

    /** Returns what the parameter does and why one would change it. */
    public String help() {
        return help;
    }

    /** Returns the level, from 1 (basic, for users) to 9 (everything, for developers). */
    public int level() {
        return declared.level;
    }

    /** Returns the level in words, such as {@code tuner/basic}. */
    public String levelName() {
        return AUDIENCES.get((level() - 1) / 3) + "/" + DEPTHS.get((level() - 1) % 3);
    }

    /** Returns the default as it was declared, such as {@code 64k}. */
    public String defaultText() {
        return declared.defaultText == null ? declared.type.zero() : declared.defaultText;
    }

    /** Returns the other names that set this parameter, deprecated ones included. */
    public List<String> synonyms() {
        return declared.synonyms;
    }

    /** Tells whether setting this name, the parameter's own or a synonym, earns a warning. */
    public boolean isDeprecated(String name) {
        return declared.deprecated.contains(name) || declared.deprecated.contains(name());
    }

    /** Tells whether the value is fixed once the process has started, so that MPI_T cannot write it. */
    public boolean isReadOnly() {
        return declared.readOnly;
    }

    /** Tells whether a value written after Init still takes effect. */
    public boolean isLive() {
        return declared.live;
    }

    /** Tells whether the parameter has a {@link #member} for each device or the like. */
    public boolean isFamily() {
        return declared.family;
    }

    /** Returns the name of the type in ompi_info, such as {@code size_t}. */
    public String typeName() {
        return declared.type.name();
    }

    /** Returns the type in plain words: integer, size, boolean, text, list, choice or flags. */
    public String kind() {
        return declared.type.kind();
    }

    /** Returns the bounds of a number, such as {@code from 1k to 1g}; empty if it has none of its own. */
    public String range() {
        return declared.type.bounds();
    }

    /** Describes the valid values, completing the sentence "It must be ...". */
    public String allowed() {
        return declared.type.allowed();
    }

    /** Returns the named values in order, each with its number; empty for most types. */
    public Map<String, Integer> enumerators() {
        return declared.type.enumerators();
    }

    /** Returns the canonical text of a value: sizes in decimal bytes, enumerations by name. */
    public String format(T value) {
        return declared.type.format(value);
    }

    /**
     * Returns the member {@code <name>_<suffix>} of this family, with the same type and default. Ask
     * {@link Settings#isSet} whether the user gave it.
     */
    public Param<T> member(String suffix) {
        if (!isFamily()) {
            throw new IllegalStateException(name() + " is not declared as a family");
        }
        Builder<T> member = new Builder<>(name() + "_" + suffix, declared.type);
        member.readOnly = declared.readOnly;
        return member.defaultValue(defaultText()).level(level()).help(help);
    }

    /**
     * Reads a value of this parameter.
     *
     * @throws VerbenaException if it is malformed or out of range
     */
    public T parse(Setting setting) {
        T value = declared.type.parse(setting.text().strip());
        if (value == null) {
            throw invalid(setting, allowed());
        }
        return value;
    }

    VerbenaException invalid(Setting setting, String allowed) {
        String fallback = defaultText().isEmpty() ? "." : ", " + defaultText() + ".";
        return setting.invalid(allowed, "Correct the value, or remove the setting to use the default" + fallback);
    }

    @Override
    public String toString() {
        return name();
    }

    /**
     * The details of a declaration. {@link #help} comes last and builds it.
     *
     * @param <T> the type of the parameter's values
     */
    public static final class Builder<T> {
        private final String name;
        private ValueType<T> type;
        private @Nullable String defaultText;
        private int level = 9;
        private List<String> synonyms = List.of();
        private List<String> deprecated = List.of();
        private boolean readOnly;
        private boolean live;
        private boolean family;

        Builder(String name, ValueType<T> type) {
            this.name = name;
            this.type = type;
        }

        private static List<String> plus(List<String> names, String name) {
            List<String> more = new ArrayList<>(names);
            more.add(name);
            return List.copyOf(more);
        }

        /** Sets the default, written as a user would write it. */
        public Builder<T> defaultValue(String text) {
            defaultText = text;
            return this;
        }

        /** Sets the default of a number. */
        public Builder<T> defaultValue(long number) {
            return defaultValue(Long.toString(number));
        }

        /** Sets the default of a boolean. */
        public Builder<T> defaultValue(boolean value) {
            return defaultValue(Boolean.toString(value));
        }

        /** Bounds a number, both ends included. */
        public Builder<T> range(String min, String max) {
            type = type.range(min, max);
            return this;
        }

        /** Bounds a number, both ends included. */
        public Builder<T> range(long min, long max) {
            return range(Long.toString(min), Long.toString(max));
        }

        /** Lets a word stand for a number in range, such as {@code auto} for -1. */
        public Builder<T> named(String label, int number) {
            type = type.named(label, number);
            return this;
        }

        /** Sets the level: 1-3 for users, 4-6 for tuners, 7-9 for developers; each basic, detail, all. Default 9. */
        public Builder<T> level(int newLevel) {
            if (newLevel < 1 || newLevel > 9) {
                throw new IllegalArgumentException("The level of " + name + " must be from 1 to 9, not " + newLevel);
            }
            level = newLevel;
            return this;
        }

        /** Adds another full name for the parameter. */
        public Builder<T> synonym(String fullName) {
            synonyms = plus(synonyms, fullName);
            return this;
        }

        /** Adds another full name that works, with a warning that gives the present one. */
        public Builder<T> deprecatedSynonym(String fullName) {
            deprecated = plus(deprecated, fullName);
            return synonym(fullName);
        }

        /** Makes setting the parameter earn a warning. */
        public Builder<T> deprecated() {
            deprecated = plus(deprecated, name);
            return this;
        }

        /** Forbids writing through MPI_T. Files, the environment and the command line still set it. */
        public Builder<T> readOnly() {
            readOnly = true;
            return this;
        }

        /** Lets MPI_T write it after Init too: its owner reads it again for each new communicator, file or window. */
        public Builder<T> live() {
            live = true;
            return this;
        }

        /** Also accepts every name of the form {@code <name>_<suffix>}; see {@link Param#member}. */
        public Builder<T> family() {
            family = true;
            return this;
        }

        /** Builds the declaration, with a text that says what the parameter does and why one would change it. */
        public Param<T> help(String text) {
            return new Param<>(this, text);
        }
    }
}
