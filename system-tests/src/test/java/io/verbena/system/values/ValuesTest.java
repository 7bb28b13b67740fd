package io.verbena.system.values;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;

/** Package io.verbena, in the job that the core API's checks have started. */
@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
class ValuesTest implements TransferChecks, ValueCollectiveChecks {}
