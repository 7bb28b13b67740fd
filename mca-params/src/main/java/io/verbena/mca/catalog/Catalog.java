package io.verbena.mca.catalog;

import io.verbena.mca.Component;
import io.verbena.mca.ComponentLoader;
import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Selection;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every framework, component and parameter that is declared on a class path. Loading it opens no component. */
public final class Catalog {
    private final Map<String, Framework<?>> frameworks = new TreeMap<>();
    private final Map<String, List<? extends Component>> components = new HashMap<>();
    private final Map<String, ParamGroup> groups = new TreeMap<>();
    private final Map<String, Param<?>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Declarations> modules = new ArrayList<>();
    private final List<Param<?>> families = new ArrayList<>();

    private Catalog(ClassLoader loader) {
        List<Param<?>> loose = new ArrayList<>();
        // Sorted, so that listings do not depend on the order of the class path.
        Map<String, Declarations> byClass = new TreeMap<>();
        for (Declarations module : ServiceLoader.load(Declarations.class, ComponentLoader.of(loader))) {
            byClass.put(module.getClass().getName(), module);
        }
        for (Declarations module : byClass.values()) {
            for (Framework<?> framework : module.frameworks()) {
                frameworks.putIfAbsent(framework.name(), framework);
            }
            modules.add(module);
            loose.addAll(module.parameters());
        }
        for (Framework<?> framework : frameworks.values()) {
            components.put(framework.name(), framework.components(loader));
            add(framework.name(), ParamGroup.BASE, null, framework.parameters());
            for (Component component : components(framework)) {
                add(framework.name(), component.name(), component, component.parameters());
            }
        }
        for (Param<?> param : loose) {
            addLoose(param);
        }
    }

    /** Loads the declarations that lie beside the library. */
    public static Catalog load() {
        return load(Catalog.class.getClassLoader());
    }

    /** Loads the declarations that a class loader sees, such as one over an application's class path. */
    public static Catalog load(ClassLoader loader) {
        return new Catalog(loader);
    }

    /** Returns the frameworks, by name. */
    public List<Framework<?>> frameworks() {
        return List.copyOf(frameworks.values());
    }

    /** Returns the framework of this name. */
    public Optional<Framework<?>> framework(String name) {
        return Optional.ofNullable(frameworks.get(name));
    }

    /** Returns a framework's components, excluded or not. */
    public List<? extends Component> components(Framework<?> framework) {
        return components.getOrDefault(framework.name(), List.of());
    }

    /** Returns a framework's selection list, parsed. */
    public Selection selection(Framework<?> framework, Settings settings) {
        return Selection.read(settings, framework.selection(), components(framework));
    }

    /** Returns every group, by framework, with a framework's own group first. Each parameter is in one. */
    public List<ParamGroup> groups() {
        return List.copyOf(groups.values());
    }

    /** Tells whether a group belongs to a component that its framework's selection list leaves out. */
    public boolean isExcluded(ParamGroup group, Settings settings) {
        Component component = group.component();
        Framework<?> framework = frameworks.get(group.framework());
        return component != null
                && framework != null
                && !selection(framework, settings).allows(component);
    }

    /** Returns a group's parameters, each followed by the members of its family that are set. */
    public List<Param<?>> parameters(ParamGroup group, Settings settings) {
        List<Param<?>> all = new ArrayList<>();
        for (Param<?> param : group.parameters()) {
            all.add(param);
            for (Setting setting : param.isFamily() ? settings.winners() : List.<Setting>of()) {
                if (!byName.containsKey(setting.name()) && isMember(setting.name(), param)) {
                    all.add(member(setting.name(), param));
                }
            }
        }
        return all;
    }

    /** Returns the parameter that a name sets: by its own name, by a synonym, or as a member of a family. */
    public Optional<Param<?>> find(String name) {
        Param<?> declared = byName.get(name);
        for (Param<?> family : families) {
            if (declared == null && isMember(name, family)) {
                declared = member(name, family);
            }
        }
        return Optional.ofNullable(declared);
    }

    /** Returns every declared name, synonyms included. */
    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    List<Declarations> modules() {
        return modules;
    }

    private static boolean isMember(String name, Param<?> family) {
        return name.toLowerCase(Locale.ROOT).startsWith(family.name() + "_");
    }

    private static Param<?> member(String name, Param<?> family) {
        return family.member(name.substring(family.name().length() + 1));
    }

    /** Files a parameter under the first words of its name, as Open MPI would: plm_rsh_agent under plm and rsh. */
    private void addLoose(Param<?> param) {
        String[] words = param.name().split("_", 3);
        boolean named = words.length == 3
                && (groups.containsKey(key(words[0], words[1]))
                        || OpenMpiNames.get().isComponent(words[0], words[1]));
        add(words[0], named ? words[1] : ParamGroup.BASE, null, List.of(param));
    }

    private void add(String framework, String name, @Nullable Component component, List<Param<?>> parameters) {
        ParamGroup earlier = groups.get(key(framework, name));
        List<Param<?>> all = new ArrayList<>(earlier == null ? List.of() : earlier.parameters());
        for (Param<?> param : parameters) {
            if (byName.putIfAbsent(param.name(), param) == null) {
                all.add(param);
                for (String synonym : param.synonyms()) {
                    byName.putIfAbsent(synonym, param);
                }
                if (param.isFamily()) {
                    families.add(param);
                }
            }
        }
        Component owner = earlier == null ? component : earlier.component();
        groups.put(key(framework, name), new ParamGroup(framework, name, owner, List.copyOf(all)));
    }

    private static String key(String framework, String name) {
        return framework + " " + (name.equals(ParamGroup.BASE) ? "" : name);
    }
}
