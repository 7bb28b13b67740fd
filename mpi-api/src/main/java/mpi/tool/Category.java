package mpi.tool;

import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.ParamGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The variables of one framework, such as {@code btl}, or of one component, such as {@code btl_sm}. */
public final class Category {
    private final String name;
    private final String description;
    private final List<ControlVariable> controlVariables = new ArrayList<>();
    private final List<PerformanceVariable> performanceVariables = new ArrayList<>();
    private final List<EventType> eventTypes = new ArrayList<>();
    private final List<Category> subcategories = new ArrayList<>();

    private Category(String name, String description) {
        this.name = name;
        this.description = description;
    }

    /** Files each variable and type of event in exactly one category. */
    static List<Category> all(
            Catalog catalog, Settings settings, List<PerformanceVariable> counters, List<EventType> events) {
        Map<String, Category> byName = new TreeMap<>();
        Function<String, Category> ofFramework = framework -> byName.computeIfAbsent(
                framework,
                _ -> new Category(
                        framework,
                        catalog.framework(framework)
                                .map(Framework::help)
                                .orElse("The variables of " + framework + ".")));
        for (ParamGroup group : catalog.groups()) {
            if (catalog.isExcluded(group, settings)) {
                continue;
            }
            Category category = ofFramework.apply(group.framework());
            if (!group.name().equals(ParamGroup.BASE)) {
                category.subcategories.add(new Category(
                        group.framework() + "_" + group.name(),
                        "The variables of " + group.framework() + " " + group.name() + "."));
                category = category.subcategories.getLast();
                byName.put(category.name, category);
            }
            for (Param<?> param : catalog.parameters(group, settings)) {
                category.controlVariables.add(new ControlVariable(param, catalog));
            }
        }
        for (PerformanceVariable counter : counters) {
            owning(counter.name(), ofFramework).performanceVariables.add(counter);
        }
        for (EventType type : events) {
            owning(type.name(), ofFramework).eventTypes.add(type);
        }
        return List.copyOf(byName.values());
    }

    private static Category owning(String name, Function<String, Category> ofFramework) {
        Category framework = ofFramework.apply(name.split("_", 2)[0]);
        return framework.subcategories.stream()
                .filter(component -> name.startsWith(component.name + "_"))
                .findFirst()
                .orElse(framework);
    }

    /** Returns the name, with which the names of its variables start. */
    public String name() {
        return name;
    }

    /** Returns what it covers. */
    public String description() {
        return description;
    }

    /** Returns its own control variables, without those of its subcategories. */
    public List<ControlVariable> controlVariables() {
        return List.copyOf(controlVariables);
    }

    /** Returns its own performance variables, without those of its subcategories. */
    public List<PerformanceVariable> performanceVariables() {
        return List.copyOf(performanceVariables);
    }

    /** Returns its own types of event, without those of its subcategories. */
    public List<EventType> eventTypes() {
        return List.copyOf(eventTypes);
    }

    /** Returns the categories of a framework's components. */
    public List<Category> subcategories() {
        return List.copyOf(subcategories);
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name;
    }
}
