package io.verbena.system.api;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.AlsoInGuest;
import io.verbena.system.harness.EveryTransport;

/** One job for each transport, since starting it costs more than all the checks. */
@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
@AlsoInGuest
class CoreApiTest
        implements MessageChecks, RequestChecks, MistakeChecks, CommunicatorChecks, TopologyChecks, JvmChecks {}
