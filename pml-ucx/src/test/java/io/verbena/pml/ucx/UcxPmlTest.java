package io.verbena.pml.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.platform.linux.Libc;
import io.verbena.spi.contract.PmlContract;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each rank has a worker of its own on the system's UCX. */
class UcxPmlTest extends PmlContract {
    @Override
    protected Pml open(ProcessContext context) {
        String version = new UcxComponent().facts(context.settings()).get("UCX version");
        assumeTrue(!version.startsWith("none") || Boolean.getBoolean("verbena.testbed.required"), version);
        Libc.setenv("UCX_NET_DEVICES", "lo", true);
        return new UcxComponent().open(context);
    }

    @Test
    void aRunawaySenderIsHeldBackAndThenFreed() {
        start(Map.of("pml_ucx_unexpected_peer_size", "4m"));
        MemorySegment word = MemorySegment.ofArray(new byte[8]);
        int sent = 0;
        Operation last;
        do {
            last = send(1, word);
        } while (++sent < 100_000 && endsByItself(last));
        assertThat(sent).isBetween(10_000, 25_000);
        for (int i = 0; i < sent; i++) {
            await(receive(1, word));
        }
        await(last);
        driveUntil(() -> sender.pml.sendNow(sender.peer(1), CONTEXT, 0, 1, payload(word)));
    }

    @Test
    void namesTheTransportsToOnePeerAndConnectsToNoOther() {
        start(Map.of());
        assertThat(sender.pml.transportTo(sender.peer(1)))
                .matches("ucx \\S+/\\S+")
                .contains("cma/memory")
                .doesNotContain("self/");
        assertThat(sender.context.self().pmlState()).isNull();
        assertThat(sender.pml.describeTransports()).matches("pml ucx transports self/memory0?,.*(sysv|posix)/memory.*");
    }
}
