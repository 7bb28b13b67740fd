package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
            List<C> found = new ArrayList<>();
            for (C component : ServiceLoader.load(service, service.getClassLoader())) {
                found.add(component);
            }
            components = List.copyOf(found);
        }
        return components;
    }

    /** Returns the components that the selection list allows and that can run here, highest priority first. */
    public List<C> select(Settings settings) {
        List<C> selected = new ArrayList<>();
        for (C component : components()) {
            List<String> list = settings.get(selection);
            boolean excluding = list.isEmpty() || list.getFirst().startsWith("^");
            boolean listed = list.contains(component.name()) || list.contains("^" + component.name());
            Optional<String> reason = listed == excluding ? Optional.of("excluded") : component.unavailable(settings);
            if (reason.isEmpty()) {
                int at = 0;
                while (at < selected.size() && selected.get(at).priority(settings) >= component.priority(settings)) {
                    at++;
                }
                selected.add(at, component);
            }
        }
        return selected;
    }

    /** Tells whether the selection list asks for this component by name. */
    public boolean isRequested(Settings settings, String component) {
        List<String> list = settings.get(selection);
        return list.contains(component) && !list.getFirst().startsWith("^");
    }

    /** Returns the log that {@code <framework>_base_verbose} turns up. */
    public Log log(Settings settings) {
        return Log.of(name, settings.get(verbosity));
    }
}
