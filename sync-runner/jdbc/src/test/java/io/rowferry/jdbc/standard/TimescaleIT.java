package io.rowferry.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Sync;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The suite against a real TimescaleDB, which dev/test-against starts. */
@EnabledIfEnvironmentVariable(named = "ROWFERRY_TEST_TIMESCALEDB_PORT", matches = ".+")
class TimescaleIT extends DialectSuite {
    @Override
    Subject open() {
        Subject timescale = new Subject(
                EnginesIT.endpoint(
                        "type: timescaledb, host: 127.0.0.1, port: " + Database.variable("TIMESCALEDB")
                                + ", database: postgres, tls: {mode: Disable}",
                        Database.USER,
                        Database.PASSWORD),
                Map.of());
        timescale.run("CREATE EXTENSION timescaledb");
        return timescale;
    }

    @Test
    void aHypertableIsWrittenInEachModeAndReadAsOneTable() {
        String columns = " (id int, at timestamptz, v text, PRIMARY KEY (id, at))";
        subject.run("CREATE TABLE " + table + columns);
        subject.run("SELECT create_hypertable('" + table + "', 'at')");
        reference.run(
                "CREATE TABLE t" + columns,
                "INSERT INTO t SELECT i, timestamptz '2025-01-01' + i * interval '10 days', 'a' FROM generate_series(1, 3) i");
        in("Append").succeeds();
        in("Append").fails("DuplicateKey");
        reference.run(
                "UPDATE t SET v = 'b' WHERE id = 2",
                "INSERT INTO t VALUES (4, '2025-06-01', 'c')",
                "DELETE FROM t WHERE id = 1");
        in("Upsert").with("check: Checksum").succeeds();
        holds("1:a", "2:b", "3:a", "4:c");
        assertThat(in("Overwrite").succeeds().rowsDeleted()).isEqualTo(1);
        holds("2:b", "3:a", "4:c");

        Sync back = out("Upsert").with("incremental: {cursor: at}");
        back.succeeds();
        subject.run("INSERT INTO " + table + " VALUES (5, '2025-07-01', 'd')");
        back.succeeds();
        assertThat(reference.rows("SELECT id FROM back ORDER BY 1")).containsExactly("2", "3", "4", "5");
        try (TableSource source = subject.source(subject.endpoint, 1)) {
            assertThat(source.tables())
                    .contains(new TableSource.Listed(new TableName("public", table)))
                    .allMatch(listed -> listed.name().schema().equals("public"));
        }
    }
}
