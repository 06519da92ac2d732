package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.api.run.Admission;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.engine.run.Attempt;
import io.rowferry.engine.run.Preparation;
import io.rowferry.engine.run.Preview;
import io.rowferry.engine.run.RunRequest;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Steps;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tables of every shape arrive whole, under their own names. */
class TablesIT extends WithDatabases {
    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @OnEachEngine
    void namesAreData(Engine engine) {
        List<String> names = List.of("order", "Group By", "订单", "a\"b", "a.b", "50%_off", "it's `x` ? ; --");
        Database from = database(engine, "CREATE TABLE \"50xyoff\" (other int)");
        Database to = database(engine == Engine.POSTGRESQL ? Engine.MYSQL : Engine.POSTGRESQL);
        Database back = database(engine);
        for (String name : names) {
            from.run(
                    "CREATE TABLE " + quoted(name) + " (" + quoted(name) + " int PRIMARY KEY, \"select\" int)",
                    "INSERT INTO " + quoted(name) + " VALUES (1, 2)");
            for (Database target : List.of(to, back, back)) {
                Sync.of(from, target, "Overwrite")
                        .with("source", "table", name)
                        .with("target: {table: null}")
                        .copies();
                assertThat(target.rows("SELECT " + quoted(name) + ", \"select\" FROM " + quoted(name)))
                        .containsExactly("1|2");
            }
        }
    }

    @OnEachEngine
    void aCreatedTableHasTheKeyAndTheNullability(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL, "CREATE TABLE t (b int, a text, c int NOT NULL, d int, PRIMARY KEY (a, b))");
        Database to = database(engine);
        assertThat(Sync.of(from, to, "Overwrite").succeeds().rowsRead()).isZero();
        to.run("INSERT INTO t VALUES (1, 'a', 1, NULL)");
        assertThatThrownBy(() -> to.run("INSERT INTO t VALUES (1, 'a', 2, 2)"))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> to.run("INSERT INTO t VALUES (2, 'a', NULL, 2)"))
                .isInstanceOf(IllegalStateException.class);
    }

    @OnEachEngine
    void aGeneratedColumnIsCopiedFromTheSourceAndLeftToTheTarget(Engine engine) {
        String table = "CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * %d) STORED)";
        Database from = database(engine, table.formatted(2), "INSERT INTO t (id) VALUES (4)");
        Database created = database(engine);
        Database computing = database(engine, table.formatted(3));
        Sync.of(from, created, "Overwrite").copies();
        Sync.of(from, computing, "Overwrite").copies();
        assertThat(created.rows()).containsExactly("4|8");
        assertThat(computing.rows()).containsExactly("4|12");
    }

    @OnEachEngine
    void aViewAQueryAndAFilterAreSources(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (id int, name varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b?'), (3, 'c')",
                "CREATE VIEW v AS SELECT * FROM t WHERE id > 1");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.with("source: {table: v}").copies();
        assertThat(to.rows()).containsExactly("2|b?", "3|c");
        sync.query("SELECT id + 10 AS id, name FROM @t WHERE name <> 'b?'; -- done")
                .copies();
        assertThat(to.rows()).containsExactly("11|a", "13|c");
        sync.with("variables: {name: \"x' OR 'a' = 'a\"}")
                .with("source", "where", "id = 1 OR name = '${name}'")
                .copies();
        assertThat(to.rows()).containsExactly("1|a");
    }

    @OnEachEngine
    void wrongSqlIsAWrongSpecAndWritesNothing(Engine engine) {
        Database from = database(engine, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
        Sync sync = Sync.of(from, database(engine), "Overwrite");
        sync.with("source: {where: nope = 1}").fails("InvalidSql", "nope");
        sync.with("source", "where", "1 = 1); DELETE FROM t; --").fails("InvalidSql", "source.where");
        sync.query("DELETE FROM @t").fails("InvalidSql");
        sync.with("source: {table: absent}").fails("SourceMissing", "absent");
        sync.with("target: {create: Never}").fails("TargetMissing", "target.create");
        assertThat(from.rows()).containsExactly("1");
    }

    @OnEachEngine
    void aTableIsNotCopiedOntoItselfUnderAnotherName(Engine engine) throws IOException {
        Database one = database(engine, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
        RunRequest request =
                Sync.of(one, one, "Append").with("target: {table: u}").request(Admission.Action.SYNC);
        TaskSpec same = Json.read(Json.write(request.spec().spec()).replace("\"u\"", "\"t\""), TaskSpec.class);
        RunSpec spec =
                RunSpec.of("task", same, request.spec().source(), request.spec().target());
        assertThat(new Attempt(
                                new JdbcConnector(),
                                new RunRequest(spec, request.source(), request.target(), request.admission()))
                        .run()
                        .reason())
                .isEqualTo("SameTable");
        Sync.of(one, one, "Append").with("target: {table: u}").copies();
        assertThat(one.rows()).containsExactly("1");
    }

    @Test
    void aTargetWithoutTransactionsIsRefused() {
        Database from = database(Engine.MYSQL, "CREATE TABLE t (id int)");
        Sync.of(from, database(Engine.MYSQL, "CREATE TABLE t (id int) ENGINE=MyISAM"), "Append")
                .fails("TargetUnsafe", "InnoDB");
    }

    @OnEachServer
    void theApplicationsNextIdFollowsTheLoadedOnes(Engine engine) {
        Database from = database(engine, "CREATE TABLE t (id int, v int)", "INSERT INTO t VALUES (41, 0)");
        Database to = database(
                engine,
                "CREATE TABLE t (id int " + engine.pick("GENERATED ALWAYS AS IDENTITY", "AUTO_INCREMENT", "")
                        + " PRIMARY KEY, v int)");
        Sync.of(from, to, "Overwrite").copies();
        to.run("INSERT INTO t (v) VALUES (1)");
        assertThat(to.rows()).containsExactly("41|0", "42|1");
        Sync.of(from, to, "Overwrite").copies();
        to.run("INSERT INTO t (v) VALUES (1)");
        assertThat(to.rows()).containsExactly("41|0", "43|1");
    }

    @OnEachEngine
    void aPlanChangesNothing(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, name varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        Database to = database(engine);
        Preview preview = Sync.of(from, to, "Upsert")
                .with("columns: {map: [{from: name, to: title}]}")
                .preview(1);
        assertThat(preview.problems()).isEmpty();
        assertThat(preview.ddl()).contains("CREATE TABLE", "title", "PRIMARY KEY");
        assertThat(preview.sample()).singleElement().hasToString("{\"id\":\"1\",\"title\":\"a\"}");
        assertThat(to.tables()).isEmpty();
        assertThat(Preparation.createTarget(
                        new JdbcConnector(), Sync.of(from, to, "Upsert").request(Admission.Action.SYNC)))
                .isTrue();
        assertThat(to.rows()).isEmpty();
    }

    @Test
    void aDomainCountsAsItsBaseType() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE DOMAIN code AS varchar(3) NOT NULL",
                "CREATE DOMAIN country AS code",
                "CREATE TABLE t (id int, c country)",
                "INSERT INTO t VALUES (1, 'DE')");
        Database to = database(Engine.MYSQL);
        Sync.of(from, to, "Overwrite").copies();
        assertThat(to.type("t", "c")).isEqualTo("varchar(3)");
    }

    @Test
    void aColumnThatIsRetypedAsARunStartsIsNotMisread() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t (v int)", "INSERT INTO t VALUES (7)");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (v int)");
        Sync sync = Sync.of(from, to, "Append");
        sync.watched(Steps.once("open", () -> to.run("ALTER TABLE t ALTER v TYPE real")))
                .fails("SourceChanged");
        to.run("ALTER TABLE t ALTER v TYPE int");
        sync.watched(Steps.once("snapshot", () -> from.run("ALTER TABLE t ALTER v TYPE real")))
                .fails("SourceChanged");
        sync.copies();
        assertThat(to.rows()).containsExactly("7");
    }
}
