package io.rowferry.testkit.contract;

import static io.rowferry.testkit.contract.TargetUnderTest.Ability.UPDATES;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.Json;
import io.rowferry.testkit.CapturedLog;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A masked column arrives in its masked form, and its real values turn up nowhere. */
public interface MasksContract extends Contract {
    String MASK_KEY = "a key for tests";

    /** The first 16 characters of the HMAC-SHA-256 of "Lovelace" with that key, in Base32. */
    String LOVELACE = "rfa5vtapsi6yizeq";

    private Database customers() {
        return database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, name varchar(20))",
                "INSERT INTO t VALUES (1, 'Lovelace')");
    }

    private Sync hashing(Database from, String mode) {
        return sync(from, mode).maskKey(MASK_KEY).with("columns: {mask: [{name: name, with: Hash}]}");
    }

    @Test
    default void eachMaskGivesItsValueAndNullStaysNull() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, name text, padded char(20), code varchar(8), work_email varchar(40), phone bigint, notes text)",
                "INSERT INTO t VALUES (1, 'Lovelace', 'Lovelace', 'Lovelace', 'Lovelace', 5550100, 'Lovelace')",
                "INSERT INTO t (id) VALUES (2)");
        Sync sync = sync(from, "Overwrite").maskKey(MASK_KEY).with("""
                columns: {mask: [{name: NAME, with: Hash}, {name: padded, with: Hash}, {name: code, with: Hash},
                  {name: '*Email*', with: Email}, {name: phone, with: Clear}, {name: notes, value: removed}]}""");
        assertThat(Json.write(sync.plan())).contains(LOVELACE).doesNotContain("Lovelace", "5550100");
        sync.copies();
        sync.with("check: Checksum").copies();
        assertThat(target().rows().stream().map(row -> row.replace(" ", "")))
                .containsExactly(
                        String.join(
                                "|",
                                "1",
                                LOVELACE,
                                LOVELACE,
                                LOVELACE.substring(0, 8),
                                LOVELACE + "@example.invalid",
                                "NULL",
                                "removed"),
                        "2|NULL|NULL|NULL|NULL|NULL|NULL");
    }

    @Test
    default void aMaskThatCannotHoldCopiesNothing() {
        Sync sync = hashing(customers(), "Overwrite");
        sync.with("columns: {mask: [{name: 'nmae*', with: Hash}]}").fails("ColumnMismatch", "'nmae*'");
        sync.with("columns: {mask: [{name: id, with: Hash}]}").fails("ColumnMismatch", "'id'", "text, bytes and UUIDs");
        sync.with("columns: {map: [{expression: upper(name), to: shouted}]}")
                .fails("InvalidSpec", "before it is masked");
        sync.with("target: {mode: Append}, incremental: {cursor: id}, columns: {mask: [{name: id, value: 0}]}")
                .fails("InvalidSpec", "hides the cursor");
        sync.maskKey(" ").fails("SecretMissing", "mask key");
        holds();
    }

    @Test
    default void aNewMaskOrKeyRewritesTheRowsOrAsksForARefresh() {
        Database from = customers();
        sync(from, "Append").with("incremental: {cursor: id}").succeeds();
        Sync masked = hashing(from, "Append").with("incremental: {cursor: id}");
        masked.fails("FullRefreshNeeded", "'name'");
        masked.refresh();
        masked.succeeds();
        holds("1|" + LOVELACE);

        masked.maskKey("another key").fails("FullRefreshNeeded", "'name'");
        hashing(from, "Overwrite").maskKey("another key").copies();
        assertThat(target().rows())
                .singleElement()
                .asString()
                .matches("1\\|[a-z2-7]{16}")
                .doesNotContain(LOVELACE);
    }

    @Test
    default void aMaskedKeyFindsItsRowForUpdatesAndDeletes() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (name varchar(20) PRIMARY KEY, n int)",
                "INSERT INTO t VALUES ('Lovelace', 1), ('Babbage', 2)");
        Sync sync = hashing(from, "Upsert").with("target: {deleteMissing: true}, incremental: {cursor: 'n'}");
        if (!target().can(UPDATES)) {
            assertThat(sync.problems()).isNotEmpty();
            return;
        }
        sync.copies();
        from.run("UPDATE t SET n = 3 WHERE n = 1", "DELETE FROM t WHERE n = 2");
        sync.copies();
        holds(LOVELACE + "|3");
    }

    @Test
    default void aRejectedRowShowsOnlyItsMaskedValues() {
        Database from = database(
                Engine.SQLITE,
                "CREATE TABLE t (id integer PRIMARY KEY, name text, n integer)",
                "INSERT INTO t VALUES (1, 'Babbage', 1)");
        Sync sync = hashing(from, "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        from.run("INSERT INTO t VALUES (2, 'Lovelace', 'two')");
        Sync tolerant = sync.with("channel: {dirtyRows: {max: 1}}");
        boolean holdsAnyValue = sync.plan().problems().stream()
                .noneMatch(problem -> problem.reason().equals("DirtyRows"));
        try (CapturedLog log = new CapturedLog()) {
            String reports = Json.write(List.of(sync.plan(), sync.run(), tolerant.succeeds(), tolerant.differences()));
            assertThat(reports + log.text() + target().metadata() + target().rows())
                    .doesNotContain("Lovelace", "Babbage");
        }
        assertThat(String.join(" ", holdsAnyValue ? target().rows() : target().rejects()))
                .contains(LOVELACE, "two");
    }
}
