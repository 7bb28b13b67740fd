package io.verbena.junit;

import io.verbena.World;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContext;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** In JUnit's own JVM, repeats a class for each launch and size. In a rank, lets only the requested tests run. */
final class MpiExtension
        implements ClassTemplateInvocationContextProvider,
                ExecutionCondition,
                InvocationInterceptor,
                ParameterResolver {
    private record Run(String name, TestForwarder forwarder) implements ClassTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return name;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(forwarder);
        }
    }

    @Override
    public boolean supportsClassTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestClass(), MpiTest.class);
    }

    @Override
    public boolean mayReturnZeroClassTemplateInvocationContexts(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<ClassTemplateInvocationContext> provideClassTemplateInvocationContexts(ExtensionContext context) {
        if (RankMain.current() != null) {
            return Stream.of(new ClassTemplateInvocationContext() {});
        }
        Class<?> testClass = context.getRequiredTestClass();
        MpiTest test =
                AnnotationSupport.findAnnotation(testClass, MpiTest.class).orElseThrow();
        List<ClassTemplateInvocationContext> runs = new ArrayList<>();
        for (Launch launch : ReflectionSupport.newInstance(test.launches()).of(testClass)) {
            for (int ranks : test.ranks()) {
                if (ranks < 1) {
                    throw new IllegalArgumentException("@MpiTest's ranks must be at least 1, not " + ranks);
                }
                runs.add(new Run(
                        launch.name + ", " + ranks + (ranks == 1 ? " rank" : " ranks"),
                        new TestForwarder(testClass, test, launch, ranks)));
            }
        }
        return runs.stream();
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        RankMain rank = RankMain.current();
        boolean isTest =
                context.getTestMethod().isPresent() && !context.getUniqueId().matches(".*/\\[test-template:[^/]*");
        return rank == null || !isTest || rank.isRequested(context.getUniqueId())
                ? ConditionEvaluationResult.enabled(null)
                : ConditionEvaluationResult.disabled("not requested");
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == World.class;
    }

    /** JUnit's own JVM resolves parameters too, for methods that it then skips. */
    @Override
    public @Nullable World resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return RankMain.current() == null ? null : World.join();
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runInRanksOnly(invocation);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runInRanksOnly(invocation);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runInRanksOnly(invocation);
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runInRanksOnly(invocation);
    }

    private static void runInRanksOnly(Invocation<@Nullable Void> invocation) throws Throwable {
        if (RankMain.current() == null) {
            invocation.skip();
        } else {
            invocation.proceed();
        }
    }
}
