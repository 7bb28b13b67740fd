package io.verbena.launcher.placement;

import io.verbena.platform.topology.CpuSet;

/**
 * Where one rank runs.
 *
 * @param app which app of the command line it comes from, from 0
 * @param hostIndex its host's place in {@link JobMap#hosts()}
 * @param localRank its place among the ranks of its host
 * @param cpus the kernel's numbers of the CPUs that it is bound to; empty if it is not bound
 */
public record PlacedRank(int rank, int app, HostEntry host, int hostIndex, int localRank, CpuSet cpus) {}
