package mpi.tool;

import io.verbena.api.ProcessRuntime;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.Spelling;
import io.verbena.runtime.EventLog;
import io.verbena.runtime.MpiRuntime;
import java.util.List;
import java.util.function.Function;
import mpi.MPIException;

/**
 * The entry to MPI_T. It needs no initialization, any thread may call it, and its errors never go to an error handler.
 * It leaves out the components that a selection list such as {@code btl = self,sm} excludes.
 *
 * <pre>{@code
 * Tool.controlVariable("btl_sm_eager_limit").write("8k");
 * MPI.Init(args);
 * ...
 * long bytes = Tool.performanceVariable("btl_sm_bytes_sent").read(peer);
 * }</pre>
 */
public final class Tool {
    private static final Catalog CATALOG = Catalog.load();

    private Tool() {}

    /**
     * Returns the control variables, by framework and component.
     *
     * @throws MPIException if a parameter file or a selection list is malformed
     */
    public static List<ControlVariable> controlVariables() throws MPIException {
        return categories().stream()
                .flatMap(category -> category.controlVariables().stream())
                .toList();
    }

    /**
     * Returns the control variable that has this name or synonym.
     *
     * @throws MPIException if there is none, or its component is excluded
     */
    public static ControlVariable controlVariable(String name) throws MPIException {
        List<ControlVariable> all = controlVariables();
        Param<?> param = CATALOG.find(name).orElse(null);
        if (param == null) {
            throw notFound(
                    "control variable",
                    name,
                    all.stream().map(ControlVariable::name).toList());
        }
        // The member of a family is listed only once it is set.
        if (all.stream().noneMatch(listed -> listed.name().equals(param.name()) || listed.hasMember(name))) {
            throw new MPIException(
                    name + " belongs to a component that is excluded; ompi_info shows by which setting.");
        }
        return new ControlVariable(param, CATALOG);
    }

    /** Returns the performance variables of the components that are open; none before Init or after Finalize. */
    public static List<PerformanceVariable> performanceVariables() {
        MpiRuntime runtime = ProcessRuntime.current();
        return runtime == null
                ? List.of()
                : runtime.performanceVariables().all().stream()
                        .map(variable -> new PerformanceVariable(variable, runtime))
                        .toList();
    }

    /**
     * Returns the performance variable of this name.
     *
     * @throws MPIException if no open component has one
     */
    public static PerformanceVariable performanceVariable(String name) throws MPIException {
        if (ProcessRuntime.current() == null) {
            throw new MPIException("Performance variables such as " + name + " exist only between Init and Finalize.");
        }
        return named("performance variable", name, performanceVariables(), PerformanceVariable::name);
    }

    /** Returns the types of event that can happen in this process; none before Init or after Finalize. */
    public static List<EventType> eventTypes() {
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime == null) {
            return List.of();
        }
        EventLog log = runtime.events();
        return log.kinds().stream().map(kind -> new EventType(kind, log)).toList();
    }

    /**
     * Returns the type of event of this name.
     *
     * @throws MPIException if it cannot happen in this process
     */
    public static EventType eventType(String name) throws MPIException {
        if (ProcessRuntime.current() == null) {
            throw new MPIException("Events such as " + name + " exist only between Init and Finalize.");
        }
        return named("event type", name, eventTypes(), EventType::name);
    }

    /** Returns the sources of events. */
    public static List<EventSource> eventSources() {
        return List.of(EventSource.PROCESS);
    }

    /**
     * Returns the categories as they are now: one for each framework, followed by one for each of its components.
     *
     * @throws MPIException if a parameter file or a selection list is malformed
     */
    public static List<Category> categories() throws MPIException {
        try {
            return Category.all(CATALOG, Settings.load(), performanceVariables(), eventTypes());
        } catch (VerbenaException e) {
            throw refusal(e);
        }
    }

    /**
     * Returns the category of this name, such as {@code btl} or {@code btl_sm}.
     *
     * @throws MPIException if there is none
     */
    public static Category category(String name) throws MPIException {
        return named("category", name, categories(), Category::name);
    }

    static MPIException refusal(VerbenaException cause) {
        return new MPIException(String.valueOf(cause.getMessage()));
    }

    private static <T> T named(String kind, String name, List<T> all, Function<T, String> nameOf) throws MPIException {
        return all.stream()
                .filter(item -> nameOf.apply(item).equals(name))
                .findFirst()
                .orElseThrow(() -> notFound(kind, name, all.stream().map(nameOf).toList()));
    }

    private static MPIException notFound(String kind, String name, List<String> names) {
        return new MPIException("There is no " + kind + " " + name + " in this process."
                + Spelling.nearest(name, names, 8)
                        .map(nearest -> " The nearest name is " + nearest + ".")
                        .orElse(""));
    }
}
