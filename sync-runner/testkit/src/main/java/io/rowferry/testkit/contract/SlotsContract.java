package io.rowferry.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.Admission;
import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Steps;
import io.rowferry.testkit.Sync;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slot happens once, however many attempts are made at it. */
public interface SlotsContract extends Contract {
    String FIRST = "2027-01-01T00:00:00Z";
    String SECOND = "2027-01-02T00:00:00Z";

    @Test
    default void aSlotIsDoneOnceUnderAnyTaskName() {
        Sync sync = sync(keylessSource("(1, 'a')"), "Append");
        Sync.succeeded(sync.slot(SECOND));
        assertThat(sync.named("renamed").slot(SECOND).result()).isEqualTo(RunReport.Result.ALREADY_DONE);
        assertThat(sync.slot(SECOND, Admission.Action.BACKFILL).result()).isEqualTo(RunReport.Result.ALREADY_DONE);
        holds("1|a");
        Sync.succeeded(sync.slot(FIRST));
        holds("1|a", "1|a");
    }

    @Test
    default void anOlderSlotCommitsOverANewerOneOnlyInABackfill() {
        Sync sync =
                sync(keylessSource("(1, 'a')"), "Overwrite").with("columns: {map: [{value: 'on ${slot:dd}', to: v}]}");
        Sync.succeeded(sync.slot(SECOND));
        assertThat(sync.slot(FIRST).message()).contains("newer slot");
        holds("1|on 02");
        Sync.succeeded(sync.slot(FIRST, Admission.Action.BACKFILL));
        holds("1|on 01");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    default void anAttemptThatIsOvertakenChangesNothing(boolean firstRun) {
        Database from = keylessSource("(1, 'a')");
        Sync sync = sync(from, "Append");
        if (!firstRun) {
            sync.succeeds();
        }
        RunReport paused = sync.watched(Steps.once("begin", () -> {
                    from.run("UPDATE t SET v = 'later'");
                    Sync.succeeded(sync.slot(FIRST));
                    from.run("UPDATE t SET v = 'latest'");
                }))
                .slot(FIRST);
        assertThat(paused.result()).as(paused.message()).isEqualTo(RunReport.Result.ALREADY_DONE);
        assertThat(target().rows()).isEqualTo(firstRun ? List.of("1|later") : List.of("1|a", "1|later"));
    }
}
