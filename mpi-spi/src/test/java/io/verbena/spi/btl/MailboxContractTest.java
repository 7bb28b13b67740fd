package io.verbena.spi.btl;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.contract.BtlContract;
import io.verbena.spi.job.ProcessContext;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The BTL that third parties start from, compiled from its source in the examples. */
class MailboxContractTest extends BtlContract {
    private static BtlComponent component;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile(@TempDir Path classes) throws Exception {
        String example = System.getProperty("verbena.root") + "/examples/mailbox-btl/";
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(
                        System.out,
                        System.err,
                        "-d",
                        classes.toString(),
                        example + "MailboxComponent.java",
                        example + "MailboxBtl.java"))
                .isZero();
        ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        component = (BtlComponent) loader.loadClass("org.example.mailbox.MailboxComponent")
                .getConstructor()
                .newInstance();
    }

    @Override
    protected Btl open(ProcessContext context, FragmentHandler handler) {
        return component.open(context, handler).getFirst();
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of("btl_mailbox_folder", folder.toString(), "btl_mailbox_fragment_size", "1k");
    }
}
