package io.verbena.btl.openib;

import io.verbena.btl.openib.fake.FakeFabric;
import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.btl.openib.fake.FakePort;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.contract.BtlContract;
import io.verbena.spi.job.ProcessContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** On a device whose longest message is short, so that transfers are cut. */
class OpenibContractTest extends BtlContract {
    private final FakeFabric fabric = new FakeFabric(1);

    @TempDir
    Path folder;

    @Override
    protected Btl open(ProcessContext context, FragmentHandler handler) {
        FakeHost host = fabric.host("host" + context.self().rank())
                .hca("mlx5_0", FakePort.infiniband(FakeJob.SUBNET).maxMessage(100_000));
        return Openib.open(context, handler, host, FakeJob.writeProc(folder, "unlimited"))
                .getFirst();
    }

    @Override
    protected List<Integer> hosts() {
        return List.of(0, 1);
    }

    @Override
    protected void stepNetwork() {
        fabric.step();
    }
}
