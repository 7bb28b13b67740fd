package io.verbena.btl.openib.config;

import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.Source;
import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The ini files of defaults by vendor and part: the built-in one, then the user's. In each, a section for vendor 0 applies
 * to every device and the others refine it.
 */
public final class DeviceFiles {
    private static final String BUILT_IN = "device-params.ini";
    private static final String VENDOR = "vendor_id";
    private static final String PART = "vendor_part_id";
    private static final Param<Integer> MTU = Param.integer("mtu").help("");
    private static final Param<Boolean> EAGER_RDMA =
            Param.bool("use_eager_rdma").help("");
    private static final Param<Integer> MAX_INLINE =
            Param.integer("max_inline_data").range(-1, 65_536).help("");
    private static final Param<Boolean> IGNORE = Param.bool("ignore_device").help("");
    private static final String QUEUES = "receive_queues";
    private static final Param<Boolean> REJECT_IS_ERROR =
            Param.bool("rdmacm_reject_causes_connect_error").help("");
    private static final List<Param<?>> TYPED = List.of(MTU, EAGER_RDMA, MAX_INLINE, IGNORE, REJECT_IS_ERROR);

    private final Settings settings;
    private final List<List<Section>> files = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private record Section(Source start, Set<Integer> vendors, Set<Integer> parts, Map<String, Setting> values) {}

    /** Reads every file, and refuses the first line that is wrong. */
    public DeviceFiles(Settings settings) {
        this.settings = settings;
        try (InputStream in = Objects.requireNonNull(DeviceFiles.class.getResourceAsStream(BUILT_IN))) {
            read(BUILT_IN, new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8)).readAllLines());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String file : settings.get(PortParams.DEVICE_PARAM_FILES).split(":", -1)) {
            if (!file.isBlank()) {
                read(file.strip(), UserFile.readLines(Path.of(file.strip())));
            }
        }
    }

    /** One for each file that has a key that means nothing. */
    public List<String> warnings() {
        return warnings;
    }

    public DeviceDefaults of(int vendorId, int partId) {
        Map<String, Setting> values = new HashMap<>();
        for (List<Section> file : files) {
            apply(file, 0, partId, values);
            apply(file, vendorId, partId, values);
        }
        PortParams.Mtu mtu = settings.get(PortParams.MTU);
        int eagerRdma = settings.get(DataParams.USE_EAGER_RDMA);
        int maxInline = settings.get(DataParams.MAX_INLINE_DATA);
        return new DeviceDefaults(
                mtu == PortParams.Mtu.AUTO ? value(values, MTU) : mtu.bytes(),
                eagerRdma < 0 ? value(values, EAGER_RDMA) : eagerRdma > 0,
                maxInline < 0 ? value(values, MAX_INLINE) : maxInline,
                value(values, IGNORE),
                values.get(QUEUES));
    }

    private static void apply(List<Section> file, int vendorId, int partId, Map<String, Setting> values) {
        for (Section section : file) {
            if (section.vendors.contains(vendorId)
                    && (section.parts.isEmpty()
                            || section.parts.contains(partId)
                            || (vendorId == 0 && section.parts.contains(0)))) {
                values.putAll(section.values);
            }
        }
    }

    private static <T> T value(Map<String, Setting> values, Param<T> key) {
        return key.parse(Objects.requireNonNull(values.get(key.name())));
    }

    private void read(String file, List<String> lines) {
        List<Section> sections = new ArrayList<>();
        List<Setting> unknown = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = withoutComment(lines.get(index));
            Source source = new Source(Source.Kind.USER_FILE, file, index + 1);
            int equals = line.indexOf('=');
            if (line.startsWith("[") && line.endsWith("]")) {
                sections.add(new Section(source, new HashSet<>(), new HashSet<>(), new HashMap<>()));
            } else if (equals > 0 && !sections.isEmpty()) {
                String key = line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
                Setting setting =
                        new Setting(key, unquoted(line.substring(equals + 1).strip()), source);
                if (!add(sections.getLast(), setting)) {
                    unknown.add(setting);
                }
            } else if (!line.isEmpty()) {
                throw malformed(
                        source,
                        equals > 0
                                ? "a setting comes before any [section]"
                                : "the line is neither [title] nor key = value");
            }
        }
        for (Section section : sections) {
            if (section.vendors.isEmpty() && !section.values.isEmpty()) {
                throw malformed(section.start, "the section has no " + VENDOR);
            }
        }
        if (!unknown.isEmpty()) {
            warnings.add("The unknown key " + unknown.getFirst().name() + " is ignored"
                    + (unknown.size() > 1 ? ", and " + (unknown.size() - 1) + " more" : "") + ".\n  Where: "
                    + unknown.getFirst().where()
                    + "\n  Fix:   The keys are " + VENDOR + ", " + PART + ", " + QUEUES + " and " + TYPED + ".");
        }
        files.add(sections);
    }

    /** A title may hold a #, and a semicolon starts a comment only at the start of a line. */
    private static String withoutComment(String raw) {
        // Text that is copied from a web page has no-break spaces.
        String line = raw.replace('\u00a0', ' ').strip();
        int hash = line.indexOf('#', line.startsWith("[") ? line.indexOf(']') : 0);
        return line.startsWith(";") ? "" : (hash < 0 ? line : line.substring(0, hash)).strip();
    }

    private static String unquoted(String text) {
        boolean quoted = text.length() > 1
                && (text.startsWith("\"") || text.startsWith("'"))
                && text.charAt(0) == text.charAt(text.length() - 1);
        return quoted ? text.substring(1, text.length() - 1) : text;
    }

    /** Returns false for an unknown key. */
    private static boolean add(Section section, Setting setting) {
        switch (setting.name()) {
            case VENDOR -> addIds(section.vendors, setting);
            case PART -> addIds(section.parts, setting);
            case QUEUES -> section.values.put(QUEUES, setting);
            default -> {
                return addTyped(section, setting);
            }
        }
        return true;
    }

    private static boolean addTyped(Section section, Setting setting) {
        for (Param<?> key : TYPED) {
            if (key.name().equals(setting.name())) {
                Object value = key.parse(setting);
                if (key == MTU && !List.of(256, 512, 1024, 2048, 4096).contains(value)) {
                    throw setting.invalid("256, 512, 1024, 2048 or 4096", "Give the MTU in bytes.");
                }
                // An inline size of -1 has no opinion.
                if (!value.equals(-1)) {
                    section.values.put(key.name(), setting);
                }
                return true;
            }
        }
        return false;
    }

    private static void addIds(Set<Integer> ids, Setting setting) {
        try {
            for (String id : setting.text().replaceFirst(",\\s*$", "").split(",", -1)) {
                ids.add(Integer.decode(id.strip()));
            }
        } catch (NumberFormatException e) {
            throw setting.invalid("a comma list of decimal or hexadecimal numbers", "Copy them from ibv_devinfo.");
        }
    }

    private static VerbenaException malformed(Source source, String what) {
        return new VerbenaException(
                source.place() + ":" + source.line() + ": " + what + ".",
                "Write sections of a [title], then " + VENDOR + " = ..., " + PART + " = ... and the settings.");
    }
}
