package mpi;

import java.util.ArrayList;
import java.util.List;

/** Finalize, whether the program calls it or the JVM's exit does. */
final class Ending implements Runnable {
    @Override
    public void run() {
        Calls.get()
                .closing(() -> Calls.call(runtime -> {
                    List<MPIException> late = new ArrayList<>();
                    runtime.finish(error -> late.add(Calls.raise(error)));
                    Calls.forget();
                    if (!late.isEmpty()) {
                        throw late.getFirst();
                    }
                    return late;
                }));
    }
}
