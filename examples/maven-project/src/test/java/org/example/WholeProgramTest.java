package org.example;

import org.junit.jupiter.api.Test;

class WholeProgramTest {
    /** The call throws if any rank fails. */
    @Test
    void runsToItsEnd() {
        Squares.main(new String[0]);
    }
}
