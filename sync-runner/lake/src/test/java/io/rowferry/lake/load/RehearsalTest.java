package io.rowferry.lake.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RehearsalTest {
    /** A run would not notice a rehearsal that fails. It would only be slower. */
    @Test
    void goesThroughToTheEnd() {
        assertThat(Rehearsal.run()).isEqualTo(1);
    }
}
