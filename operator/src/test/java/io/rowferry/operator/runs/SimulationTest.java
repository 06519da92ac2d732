package io.rowferry.operator.runs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulationTest {
    /** {@code -Dsimulation.seed=N} tries another month. */
    @Test
    void inAMonthOfTroubleNoLimitIsExceededNoSlotRunsTwiceNoneIsLostAndNoTaskStarves() {
        Simulation month = new Simulation(Long.getLong("simulation.seed", 1), 500);
        month.run();

        System.out.println(month.time.happened + ", and the longest wait for permits was " + month.node.longestWait);
        for (SimulatedTask task : month.tasks) {
            assertThat(task.owed)
                    .as("what %s still owes, with %s and %s", task.name, task.manifest, task.status.ledger())
                    .isEmpty();
            assertThat(task.status.ledger().openRuns())
                    .as("the open runs of %s", task.name)
                    .isEmpty();
            assertThat(task.status.ledger().openRequestsOrEmpty())
                    .as("the open requests of %s", task.name)
                    .isEmpty();
            assertThat(task.jobs).as("the Jobs of %s", task.name).hasSizeLessThanOrEqualTo(3);
        }
        assertThat(month.node.longestWait).isLessThan(Duration.ofHours(12));
        assertThat(month.node.peaks)
                .as("every limit was reached")
                .isEqualTo(Map.of("a", 8, "b", 5, "c", 16, "target", 12, "group", 3));
        assertThat(month.time.happened)
                .containsKeys(
                        "restart",
                        "restore",
                        "pod on a dead node",
                        "no room within the start timeout",
                        "death before a start",
                        "conflict",
                        "Job deleted unread",
                        "parallel attempt",
                        "AlreadyDone",
                        "Cancelled",
                        "Backfill",
                        "Verified",
                        "SlotsDropped");
    }
}
