package io.verbena.pml.ucx;

import io.verbena.platform.linux.Libc;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One of the ways that UCX has picked for an endpoint. Only its printout tells what a lane is for.
 *
 * @param resource the transport and device, as {@code rc_verbs/mlx5_0:1}
 * @param atomics whether the transport carries out atomic operations for the endpoint
 */
record UcxLane(String resource, boolean atomics) {
    private static final Pattern LINE = Pattern.compile("lane\\[\\d+]: +\\d+:(\\S+/\\S+)\\.\\d+ (.*)");

    static List<UcxLane> of(long endpoint) {
        return LINE.matcher(Libc.printout(UcxLibrary.symbols(), "ucp_ep_print_info", endpoint))
                .results()
                .map(lane -> new UcxLane(lane.group(1), lane.group(2).contains(" amo#")))
                .toList();
    }
}
