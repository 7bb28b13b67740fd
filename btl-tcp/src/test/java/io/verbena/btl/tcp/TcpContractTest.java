package io.verbena.btl.tcp;

import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.BtlContract;
import io.verbena.spi.job.ProcessContext;
import java.util.Map;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Through narrow sockets, so that frames are cut anywhere. */
@ParameterizedClass
@ValueSource(ints = {1, 3})
class TcpContractTest extends BtlContract {
    @Parameter
    int links;

    @Override
    protected Btl open(ProcessContext context, FragmentHandler handler) {
        return new TcpComponent().open(context, handler).getFirst();
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of(
                "btl_tcp_links",
                "" + links,
                "btl_tcp_sndbuf",
                "40k",
                "btl_tcp_min_direct_array_size",
                "1",
                "btl_tcp_rdma_pipeline_frag_size",
                "300k");
    }

    @Override
    protected boolean closeWaitsForPeers() {
        return true;
    }
}
