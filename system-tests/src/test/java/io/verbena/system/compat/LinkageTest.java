package io.verbena.system.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Testbed;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes that were compiled against another MPI's jar link to ours: each member there resolves here, as the JVM resolves it. */
class LinkageTest {
    @ParameterizedTest
    @CsvSource({"mpi.jar, open-mpi-members.txt, 700", "mpj.jar, mpj-members.txt, 250"})
    void everyPublicMemberResolves(String jar, String list, int atLeast) throws Exception {
        List<String> missing = new ArrayList<>();
        int found = 0;
        URL[] path = {Testbed.ROOT.resolve("dist/target/lib/" + jar).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Class<?> owner = null;
            for (String line : Files.readAllLines(Testbed.ROOT.resolve("system-tests/src/test/resources/" + list))) {
                if (line.startsWith("  ")) {
                    try {
                        resolve(owner, line.strip().split(" "), loader);
                        found++;
                    } catch (ReflectiveOperationException | TypeNotPresentException e) {
                        missing.add(owner.getName() + line + ": " + e);
                    }
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    owner = Class.forName(line, false, loader);
                }
            }
        }
        assertThat(missing).isEmpty();
        assertThat(found).isGreaterThan(atLeast);
    }

    private static void resolve(Class<?> owner, String[] words, ClassLoader loader)
            throws ReflectiveOperationException {
        boolean isStatic = words.length == 3;
        String name = words[words.length - 2];
        String descriptor = words[words.length - 1];
        boolean isField = !descriptor.startsWith("(");
        MethodType type = MethodType.fromMethodDescriptorString(isField ? "()" + descriptor : descriptor, loader);
        MethodHandles.Lookup lookup = MethodHandles.publicLookup().in(owner);
        MethodHandle handle = isField
                ? (isStatic
                        ? lookup.findStaticGetter(owner, name, type.returnType())
                        : lookup.findGetter(owner, name, type.returnType()))
                : name.equals("<init>")
                        ? lookup.findConstructor(owner, type)
                        : isStatic ? lookup.findStatic(owner, name, type) : lookup.findVirtual(owner, name, type);
        assertThat(handle).isNotNull();
    }
}
