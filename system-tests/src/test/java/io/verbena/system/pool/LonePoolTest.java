package io.verbena.system.pool;

import io.verbena.junit.MpiTest;

/** A rank that is alone is its own worker. */
@MpiTest(ranks = 1, threadMultiple = true)
class LonePoolTest implements PoolChecks {}
