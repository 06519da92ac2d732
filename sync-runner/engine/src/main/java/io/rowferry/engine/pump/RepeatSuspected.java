package io.rowferry.engine.pump;

/**
 * Says that a run has left out unchanged rows, and that the table would now have fewer rows than were read. So a key is
 * probably repeated in the source. The attempt starts again and sends every row, which lets the target name that key.
 */
public final class RepeatSuspected extends RuntimeException {
    private static final long serialVersionUID = 1;

    RepeatSuspected() {}
}
