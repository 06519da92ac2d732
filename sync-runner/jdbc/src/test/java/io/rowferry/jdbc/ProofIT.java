package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checks before a commit, and verify. */
class ProofIT extends WithDatabases {
    private Database source() {
        return database(
                Engine.MYSQL,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    @OnEachEngine
    void theChecksumFindsATriggerThatChangesValues(Engine engine) {
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))",
                engine.pick(
                        "CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = upper(NEW.v); RETURN NEW; END'; CREATE TRIGGER loud BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION shout()",
                        "CREATE TRIGGER loud BEFORE INSERT ON t FOR EACH ROW SET NEW.v = upper(NEW.v)",
                        "CREATE TRIGGER loud AFTER INSERT ON t BEGIN UPDATE t SET v = upper(v) WHERE id = NEW.id; END"));
        Sync sync = Sync.of(source(), to, "Upsert").with("check: Checksum");
        sync.fails("CheckFailed", "trigger");
        to.run("INSERT INTO t VALUES (9, 'Z')");
        sync.fails("CheckFailed", "trigger");
        assertThat(to.rows()).containsExactly("9|Z");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE"})
    void theCountFindsATriggerThatDropsRows(Engine engine) {
        Database to = database(
                engine,
                "CREATE TABLE t (id int, v varchar(9))",
                engine.pick(
                        "CREATE FUNCTION eat() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER hungry BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 2) EXECUTE FUNCTION eat()",
                        "",
                        "CREATE TRIGGER hungry BEFORE INSERT ON t WHEN NEW.id = 2 BEGIN SELECT raise(IGNORE); END"));
        Sync.of(source(), to, "Append").fails("CheckFailed", "took 2 of 3 rows");
        assertThat(to.rows()).isEmpty();
    }

    @OnEachEngine
    void verifyListsTheKeysThatDiffer(Engine engine) {
        Database to = database(engine);
        Sync sync = Sync.of(source(), to, "Overwrite");
        sync.copies();
        to.run("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 'B' WHERE id = 2", "INSERT INTO t VALUES (4, 'd')");
        assertThat(sync.differences())
                .containsExactlyInAnyOrder("MISSING {\"id\":\"1\"}", "CHANGED {\"id\":\"2\"}", "EXTRA {\"id\":\"4\"}");
    }

    @Test
    void verifyCountsEqualRowsWhereThereIsNoKey() {
        Database from = database(Engine.MYSQL, "CREATE TABLE t (v int)", "INSERT INTO t VALUES (1), (1), (1)");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (v numeric(5,2))", "INSERT INTO t VALUES (1), (1)");
        assertThat(Sync.of(from, to, "Append").differences()).containsExactly("MISSING {\"v\":\"1\"}");
    }
}
