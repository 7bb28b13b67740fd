package io.verbena.launcher.doctor;

import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.catalog.Catalog;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.wireup.WireUp;
import io.verbena.platform.wireup.WireUpSource;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/**
 * Examines this host. Under a launcher each host's first rank does so, and rank 0 reports for all. The reports travel by
 * the launcher's wire-up, because the transports may be what is broken.
 */
public final class Doctor {
    private static final String KEY = "report";

    private Doctor() {}

    /** Prints the report, and returns 1 if jobs cannot run as things stand, else 0. */
    public static int run(Catalog catalog, SettingsLoader sources, PrintWriter out) {
        HostReport report = new HostReport(LocalHost.name());
        Settings settings = new HostCheck(catalog, report).run(sources);
        new RdmaCheck(Path.of("/"), report).run();

        WireUp wireUp =
                ServiceLoader.load(WireUpSource.class).findFirst().orElseThrow().connect(settings);
        wireUp.put(KEY, report.encode());
        wireUp.fence();
        boolean fatal = false;
        if (wireUp.rank() == 0) {
            Map<Integer, HostReport> byHost = new TreeMap<>();
            for (int rank = 0; rank < wireUp.size(); rank++) {
                if (!byHost.containsKey(wireUp.hostOf(rank))) {
                    byHost.put(wireUp.hostOf(rank), HostReport.decode(wireUp.get(rank, KEY)));
                }
            }
            DoctorReport diagnosis = new DoctorReport(List.copyOf(byHost.values()));
            diagnosis.print(out);
            out.flush();
            fatal = diagnosis.isFatal();
        }
        wireUp.fence();
        wireUp.finish();
        return fatal ? 1 : 0;
    }
}
