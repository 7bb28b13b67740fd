package io.verbena.system.data;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;

/** Datatypes, windows, files and MPI-4's calls, in one job for each transport, since starting it costs more than the checks. */
@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
class DataTest
        implements DatatypeChecks,
                WindowChecks,
                EpochChecks,
                FileChecks,
                FileViewChecks,
                FileLayoutChecks,
                SignatureChecks,
                LargeCountChecks,
                PersistentChecks,
                PartitionedChecks,
                BufferingChecks,
                ExchangeChecks {}
