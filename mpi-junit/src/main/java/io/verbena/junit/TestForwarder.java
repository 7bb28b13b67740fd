package io.verbena.junit;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.BeforeClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** In JUnit's own JVM, for one launch of a class: has the job run each test, in place of running it here. */
final class TestForwarder
        implements InvocationInterceptor, BeforeClassTemplateInvocationCallback, AfterClassTemplateInvocationCallback {
    private static final ExtensionContext.Namespace JOBS = ExtensionContext.Namespace.create(TestForwarder.class);

    private final Class<?> testClass;
    private final MpiTest test;
    private final Launch launch;
    private final int ranks;
    private @Nullable TestJob job;

    TestForwarder(Class<?> testClass, MpiTest test, Launch launch, int ranks) {
        this.testClass = testClass;
        this.test = test;
        this.launch = launch;
        this.ranks = ranks;
    }

    @Override
    public void beforeClassTemplateInvocation(ExtensionContext context) {
        launch.precondition.run();
    }

    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Exception {
        forward(invocation, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Exception {
        forward(invocation, context);
    }

    /** The ranks make and run the dynamic tests, which count as one here. */
    @Override
    @SuppressWarnings("unchecked")
    public <T extends @Nullable Object> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Exception {
        forward(invocation, context);
        return (T) List.of();
    }

    @Override
    public void afterClassTemplateInvocation(ExtensionContext context) throws Exception {
        if (job != null && job.isUsable()) {
            try {
                job.run(new TestCommand(testClass.getName(), TestCommand.END_OF_CLASS), test.timeoutSeconds());
            } finally {
                if (!launch.shared) {
                    job.close();
                }
            }
        }
    }

    private void forward(Invocation<?> invocation, ExtensionContext context) throws IOException, InterruptedException {
        invocation.skip();
        if (job == null || !job.isUsable()) {
            job = launch.shared
                    ? sharedJob(context.getRoot().getStore(JOBS))
                    : new TestJob(launch, testClass, test, ranks);
        }
        job.run(new TestCommand(testClass.getName(), TestCommand.keyOf(context.getUniqueId())), test.timeoutSeconds());
    }

    /** JUnit closes what is in the store when all tests have run. */
    private TestJob sharedJob(ExtensionContext.Store store) throws IOException {
        List<Object> key = TestJob.key(launch, testClass, test, ranks);
        TestJob shared = store.get(key, TestJob.class);
        if (shared == null || !shared.isUsable()) {
            shared = new TestJob(launch, testClass, test, ranks);
            store.put(key, shared);
        }
        return shared;
    }
}
