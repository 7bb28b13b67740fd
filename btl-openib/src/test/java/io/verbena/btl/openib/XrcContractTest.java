package io.verbena.btl.openib;

import java.util.Map;

/** The same over X queues. */
class XrcContractTest extends OpenibContractTest {
    @Override
    protected Map<String, String> settings() {
        return Map.of("btl_openib_receive_queues", "X,128,256:X,12288,64:X,65536,64");
    }
}
