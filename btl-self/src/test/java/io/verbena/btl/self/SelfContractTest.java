package io.verbena.btl.self;

import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.BtlContract;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

class SelfContractTest extends BtlContract {
    @Override
    protected Btl open(ProcessContext context, FragmentHandler handler) {
        return new SelfComponent().open(context, handler).getFirst();
    }

    @Override
    protected List<Integer> hosts() {
        return List.of(0);
    }
}
