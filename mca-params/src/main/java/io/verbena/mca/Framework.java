package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A set of interchangeable components, and the choice among them. A framework {@code btl} has two parameters of its
 * own: the selection list {@code btl} ({@code self,sm} or {@code ^tcp}) and {@code btl_base_verbose}.
 *
 * @param <C> the service interface of its components
 */
public final class Framework<C extends Component> {
    private final String name;
    private final Class<C> service;
    private final String help;
    private final Param<List<String>> selection;
    private final Param<Integer> verbosity;
    private @Nullable List<C> components;

    private Framework(String name, Class<C> service, String help) {
        this.name = name;
        this.service = service;
        this.help = help;
        selection = Param.list(name)
                .level(1)
                .help("Components of the " + name
                        + " framework to use: a,b allows only those, ^a,b all but those, and nothing allows all.");
        verbosity = Log.verbosity(name);
    }

    /** Declares a framework whose components are the providers of a service. */
    public static <C extends Component> Framework<C> of(String name, Class<C> service, String help) {
        return new Framework<>(name, service, help);
    }

    /** Returns the name, such as {@code btl}. */
    public String name() {
        return name;
    }

    /** Returns what the framework's components do. */
    public String help() {
        return help;
    }

    /** Returns the selection list's parameter. */
    public Param<List<String>> selection() {
        return selection;
    }

    /** Returns the framework's own parameters. */
    public List<Param<?>> parameters() {
        return List.of(selection, verbosity);
    }

    /** Returns the declaration of every component on the class path, excluded or not. */
    public synchronized List<C> components() {
        if (components == null) {
            components = components(service.getClassLoader());
        }
        return components;
    }

    /** Returns the declaration of every component that a class loader sees. */
    public List<C> components(ClassLoader loader) {
        // The service belongs to a module above this one, whose descriptor cannot name it.
        Framework.class.getModule().addUses(service);
        List<C> found = new ArrayList<>();
        try {
            for (C component : ServiceLoader.load(service, ComponentLoader.of(loader))) {
                found.add(component);
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new VerbenaException(
                    "A " + name + " component on the class path cannot be loaded: " + e.getMessage(),
                    "Rebuild its jar against this version of Verbena, or take it off the class path.",
                    e);
        }
        return List.copyOf(found);
    }

    /**
     * Returns the components that the selection list allows and that can run here, highest priority first. At
     * verbosity {@link Log#COMPONENT} it logs why each of the others was passed over.
     *
     * @throws VerbenaException if the list is malformed, or asks for a component that does not exist
     */
    public List<C> select(Settings settings) {
        Selection list = Selection.read(settings, selection, components());
        Log log = log(settings);
        List<C> selected = new ArrayList<>();
        for (C component : components()) {
            Optional<String> reason = list.allows(component)
                    ? component.unavailable(settings)
                    : Optional.of("excluded by " + name + " = " + settings.text(selection) + " from "
                            + settings.source(selection));
            if (reason.isPresent()) {
                log.log(Log.COMPONENT, "component " + component.name() + " passed over: " + reason.get());
                continue;
            }
            int priority = component.priority(settings);
            log.log(Log.COMPONENT, "component " + component.name() + " is available, with priority " + priority);
            int at = 0;
            while (at < selected.size() && selected.get(at).priority(settings) >= priority) {
                at++;
            }
            selected.add(at, component);
        }
        return selected;
    }

    /** Tells whether the selection list asks for a component by name, under any of its names. */
    public boolean isRequested(Settings settings, String componentName) {
        Selection list = Selection.read(settings, selection, components());
        for (C component : components()) {
            if (component.isCalled(componentName) && list.requests(component)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the log that {@code <framework>_base_verbose} turns up. */
    public Log log(Settings settings) {
        return Log.of(name, settings.get(verbosity));
    }
}
