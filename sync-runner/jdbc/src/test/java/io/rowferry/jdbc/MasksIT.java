package io.rowferry.jdbc;

import static io.rowferry.testkit.contract.MasksContract.LOVELACE;
import static io.rowferry.testkit.contract.MasksContract.MASK_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What masks do with the types, keys and state of databases. The contract suite has the rules for every target. */
class MasksIT extends WithDatabases {
    private static Sync masking(Database from, Database to, String mode, String rules) {
        return Sync.of(from, to, mode).maskKey(MASK_KEY).with("columns: {mask: [" + rules + "]}");
    }

    @OnEachServer
    void triggersFollowAMaskedKey(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (name varchar(11) PRIMARY KEY, n int)",
                "INSERT INTO t VALUES ('Byron', 1), ('Babbage', 2)");
        Database to = database(engine);
        Sync sync = masking(from, to, "Upsert", "{name: name, with: Hash}").with("incremental: {triggers: {}}");
        sync.copies();
        from.run("UPDATE t SET name = 'Lovelace' WHERE n = 1", "DELETE FROM t WHERE n = 2");
        assertThat(sync.syncs()).isEqualTo("+1 -2");
        assertThat(to.rows()).containsExactly(LOVELACE.substring(0, 11) + "|1");

        sync.maskKey("another key").fails("FullRefreshNeeded");
        sync.maskKey("another key").refresh();
        assertThat(sync.maskKey("another key").syncs()).isEqualTo("+0 -0");
    }

    @Test
    void bytesAndUuidsKeepTheirTypesAndTheirJoins() {
        String id = "'0e4f7a52-9c1d-4b3a-8f6e-2d5c7b9a1e30'";
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id uuid PRIMARY KEY, parent uuid, photo bytea)",
                "INSERT INTO t VALUES (" + id + ", " + id + ", 'abc')");
        Database to = database(Engine.POSTGRESQL);
        masking(from, to, "Upsert", "{name: '*', with: Hash}").copies();
        assertThat(to.count("t WHERE id = parent AND id <> " + id + " AND length(photo) = 16"))
                .isOne();
        masking(from, database(Engine.MYSQL), "Upsert", "{name: '*', with: Hash}")
                .copies();
        masking(from, database(Engine.SQLITE), "Upsert", "{name: '*', with: Hash}")
                .copies();
    }

    @Test
    void aRuleFollowsItsColumnThroughARenameAndAPositionAndBeatsAGlob() {
        Database from = database(
                Engine.SQLITE,
                "CREATE TABLE t (id integer, email text, email_ok boolean, name text)",
                "INSERT INTO t VALUES (1, 'Lovelace', 1, 'Lovelace')");
        Database to = database(Engine.SQLITE, "CREATE TABLE t (a integer, contact text, b boolean, c text)");
        Sync clear =
                Sync.of(from, to, "Overwrite").with("columns: {match: ByPosition, map: [{from: email, to: contact}]}");
        clear.copies();
        clear.maskKey(MASK_KEY)
                .with(
                        "columns: {mask: [{name: 'email*', with: Email}, {name: email_ok, with: Clear}, {name: name, with: Hash}]}")
                .copies();
        assertThat(to.rows()).containsExactly("1|" + LOVELACE + "@example.invalid|NULL|" + LOVELACE);
    }

    @Test
    void falseSuitsMysqlsBooleanWhereverItGoes() {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int PRIMARY KEY, verified boolean)",
                "INSERT INTO t VALUES (1, true)");
        for (Engine engine : List.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.SQLITE)) {
            Database to = database(engine);
            masking(from, to, "Upsert", "{name: verified, value: 'false'}").copies();
            assertThat(to.rows()).containsExactly("1|0");
        }
        Database to = database(Engine.MYSQL, "CREATE TABLE t (id int PRIMARY KEY, verified boolean, copied boolean)");
        Sync.of(from, to, "Upsert")
                .with("columns: {map: [{value: 'true', to: copied}]}")
                .copies();
        assertThat(to.rows()).containsExactly("1|1|1");
    }

    @Test
    void aMaskThatWouldMergeRowsOrBreakAConstraintIsRefused() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (code varchar(3) PRIMARY KEY, born date NOT NULL)",
                "INSERT INTO t VALUES ('abc', '1815-12-10')");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (code varchar(3) PRIMARY KEY, born date NOT NULL)");
        masking(from, to, "Upsert", "{name: code, with: Hash}").fails("KeyMissing", "so narrow");
        masking(from, to, "Upsert", "{name: code, value: x}").fails("KeyMissing", "one value");
        masking(from, to, "Upsert", "{name: code, with: Email}").fails("ColumnMismatch", "too narrow");
        masking(from, to, "Upsert", "{name: born, with: Clear}").fails("ColumnMismatch", "NOT NULL");
        masking(from, to, "Upsert", "{name: born, value: never}").fails("ColumnMismatch", "does not suit");
        masking(from, to, "Upsert", "{name: born, value: '2000-01-01'}").copies();
        assertThat(to.rows()).containsExactly("abc|2000-01-01");
    }

    @Test
    void theStateOfACursorIsTheSameWhateverAClearedColumnHeld() {
        List<String> states = new ArrayList<>();
        for (String pin : List.of("1234", "9876")) {
            Database from = database(
                    Engine.SQLITE,
                    "CREATE TABLE t (id integer PRIMARY KEY, at datetime, pin text)",
                    "INSERT INTO t VALUES (1, '2020-01-01 00:00:00', '" + pin + "'), (2, NULL, '" + pin + "')");
            Database to = database(Engine.SQLITE);
            masking(from, to, "Upsert", "{name: pin, with: Clear}")
                    .with("incremental: {cursor: at}")
                    .copies();
            states.add(String.join(" ", to.rows("SELECT content FROM rowferry_state WHERE entry LIKE 'open:%'")));
        }
        assertThat(states.get(0)).isNotEmpty().isEqualTo(states.get(1));
    }
}
