package io.verbena.junit;

import java.util.List;

/** Gives the ways in which an {@link MpiTest} class is launched. It needs a constructor without parameters. */
public interface Launches {
    /** Returns the launches for a class. If there is none, the class is not run. */
    List<Launch> of(Class<?> testClass);

    /** One launch, on this host with the default transports. */
    final class OnThisHost implements Launches {
        /** For JUnit. */
        public OnThisHost() {}

        @Override
        public List<Launch> of(Class<?> testClass) {
            return List.of(new Launch("this host"));
        }
    }
}
