package io.verbena.runtime.progress;

/**
 * Hears of the application's calls into the library, which may nest. Called with the progress token held. One that is
 * added in the middle of a call hears only of its end.
 */
public interface CallObserver {
    void entered();

    void leaving();
}
