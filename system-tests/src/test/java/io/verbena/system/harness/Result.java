package io.verbena.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended, and all that it printed. */
public record Result(int status, String out, String err) {
    public List<String> outLines() {
        return out.lines().toList();
    }

    /** Asserts status 0 and an empty standard error. */
    public Result assertHealthy() {
        assertThat(status).as("%s", this).isZero();
        assertThat(err).as("standard error").isEmpty();
        return this;
    }

    /** Asserts the status, and that standard error holds each text. */
    public Result assertFailed(int expectedStatus, String... texts) {
        assertThat(status).as("%s", this).isEqualTo(expectedStatus);
        for (String text : texts) {
            assertThat(err).contains(text);
        }
        return this;
    }
}
