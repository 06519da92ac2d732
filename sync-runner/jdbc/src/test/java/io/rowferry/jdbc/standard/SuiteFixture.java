package io.rowferry.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowferry.api.spec.TableName;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import java.nio.file.Path;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** The two ends of each of the suite's tests, and the tasks between them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SuiteFixture {
    Subject subject;
    Database reference;
    String table;
    private final TimeZone zone = TimeZone.getDefault();

    abstract Subject open() throws Exception;

    @BeforeAll
    void connect() throws Exception {
        subject = open();
    }

    @AfterAll
    void disconnect() throws Exception {
        subject.close();
        TimeZone.setDefault(zone);
    }

    @BeforeEach
    void start() {
        reference = Database.create(Engine.POSTGRESQL, Path.of(""));
        table = subject.table("");
    }

    @AfterEach
    void stop() {
        reference.close();
    }

    Sync in(String mode) {
        return in("t", table, mode);
    }

    Sync in(String from, String to, String mode) {
        return subject.sync(
                reference.endpoint("from"),
                new TableName(reference.schema, from),
                subject.endpoint,
                new TableName(subject.schema(), to),
                mode);
    }

    Sync out(TableName from, String to, String mode) {
        return subject.sync(
                subject.endpoint, from, reference.endpoint("to"), new TableName(reference.schema, to), mode);
    }

    Sync query(String sql) {
        return out(new TableName("", ""), table, "Append")
                .with("source: {table: null}")
                .with("source", "query", sql);
    }

    Sync out(String mode) {
        return out(new TableName(subject.schema(), table), "back", mode);
    }

    boolean writes() {
        return subject.profile.is("writes", "true");
    }

    /** Both ends get the rows 1:a, 2:b and 3:c. */
    void threeRows() {
        assumeTrue(writes());
        reference.run(
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        in("Append").succeeds();
    }

    void holds(String... rows) {
        assertThat(subject.rows("SELECT [id], [v] FROM " + subject.quoted(table)))
                .containsExactly(rows);
    }
}
