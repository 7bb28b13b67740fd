package io.verbena.btl.sm;

import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.BtlContract;
import io.verbena.spi.job.ProcessContext;

class SmContractTest extends BtlContract {
    @Override
    protected Btl open(ProcessContext context, FragmentHandler handler) {
        return new SmComponent().open(context, handler).getFirst();
    }
}
