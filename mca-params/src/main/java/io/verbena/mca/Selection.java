package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;

/**
 * A framework's selection list, parsed: {@code a,b} allows only those, {@code ^a,b} all but those, nothing allows all.
 *
 * @param excluding whether the names are the ones to leave out
 * @param names the names, in lower case
 */
public record Selection(boolean excluding, List<String> names) {
    /**
     * Reads a selection list, given the components that exist.
     *
     * @throws VerbenaException if it is malformed, or asks for a component that does not exist
     */
    public static Selection read(Settings settings, Param<List<String>> param, List<? extends Component> components) {
        String text = Setting.key(settings.text(param));
        boolean excluding = text.isEmpty() || text.startsWith("^");
        if (text.lastIndexOf('^') > 0) {
            throw settings.setting(param)
                    .invalid(
                            "a list of components to use (a,b) or to leave out (^a,b)",
                            "Write ^ once, at the start: it covers the whole list. The components are "
                                    + namesOf(components) + ".");
        }
        Selection selection = new Selection(excluding, ListType.INSTANCE.parse(text.replace("^", "")));
        List<String> missing = excluding ? List.of() : selection.unmatched(components);
        if (!missing.isEmpty()) {
            throw settings.setting(param)
                    .invalid(
                            "a list of any of " + namesOf(components),
                            "There is no " + param + " component \"" + missing.getFirst()
                                    + "\". Correct the name, or put the component's jar on the class path.");
        }
        return selection;
    }

    /** Tells whether the list lets this component run. */
    public boolean allows(Component component) {
        return mentions(component) != excluding;
    }

    /** Tells whether the list asks for this component by name. */
    public boolean requests(Component component) {
        return !excluding && mentions(component);
    }

    /** Returns the names in the list that belong to none of these components. */
    public List<String> unmatched(List<? extends Component> components) {
        List<String> unmatched = new ArrayList<>();
        for (String name : names) {
            boolean found = false;
            for (Component component : components) {
                found |= component.isCalled(name);
            }
            if (!found) {
                unmatched.add(name);
            }
        }
        return unmatched;
    }

    private boolean mentions(Component component) {
        for (String name : names) {
            if (component.isCalled(name)) {
                return true;
            }
        }
        return false;
    }

    private static String namesOf(List<? extends Component> components) {
        List<String> names = new ArrayList<>();
        for (Component component : components) {
            names.add(component.name());
        }
        names.sort(null);
        return String.join(", ", names);
    }
}
