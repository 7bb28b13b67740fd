package io.verbena.pml.ob1;

import io.verbena.spi.contract.PmlContract;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import java.util.Random;

class Ob1ContractTest extends PmlContract {
    private final HostileNetwork network = new HostileNetwork(new Random(2));

    @Override
    protected Pml open(ProcessContext context) {
        return network.open(context);
    }

    @Override
    protected void stepNetwork() {
        network.deliverOne();
    }
}
