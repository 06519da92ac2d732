package io.rowferry.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Sync;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The suite against a real Trino, which dev/test-against starts. */
@EnabledIfEnvironmentVariable(named = "ROWFERRY_TEST_TRINO_PORT", matches = ".+")
class TrinoIT extends DialectSuite {
    private static Subject connect(String moreFields) {
        return new Subject(
                EnginesIT.endpoint(
                        "type: trino, host: 127.0.0.1, port: " + Database.variable("TRINO")
                                + ", database: memory, tls: {mode: Disable}" + moreFields,
                        "rowferry",
                        null),
                Map.of());
    }

    @Override
    Subject open() {
        Subject trino = connect("");
        trino.run("CREATE TABLE " + trino.quoted(trino.table(" a\"b")) + """
                 AS SELECT * FROM (VALUES
                  (BIGINT '9223372036854775807', DECIMAL '1234567890123456789012345678.0123456789', VARCHAR '😀\\ ', X'00ff', true, REAL '1.2345678', nan(),
                   DATE '1582-10-10', TIME '23:59:59.999999', TIMESTAMP '2026-03-08 02:30:00.370371', TIMESTAMP '2026-11-01 01:30:00.5 -05:00',
                   UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59', JSON '{"a":1}', TINYINT '-128'),
                  (0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) v (id, n, v, b, yes, f, d, day, clock, at, tz, u, j, tiny)""");
        return trino;
    }

    @Override
    void checkCopy() {
        assertThat(
                        reference.rows(
                                "SELECT concat_ws('|', id, n, v, b, yes, f, d, day, clock, at, tz, u, j, tiny) FROM copy0 ORDER BY id"))
                .containsExactly(
                        "0",
                        "9223372036854775807|1234567890123456789012345678.0123456789|😀\\ |\\x00ff|t|1.2345678|NaN|1582-10-10|23:59:59.999999"
                                + "|2026-03-08 02:30:00.370371|2026-11-01 06:30:00.5+00|12151fd2-7586-11e9-8f9e-2a86e4085a59|{\"a\":1}|-128");
    }

    @Test
    void whatTheTargetCannotHoldFailsTheRun() {
        query("SELECT TIMESTAMP '2026-03-08 02:30:00.000000000001' AS v").fails("DirtyRows");
        reference.run("DROP TABLE IF EXISTS " + table);
        query("SELECT DATE '-0001-01-01' AS v").fails("DirtyRows");
        reference.run("DROP TABLE IF EXISTS " + table);
        query("SELECT sequence(1, 2) AS v").fails("ColumnMismatch");
        query("SELECT nothing FROM nowhere").fails("InvalidSql");
    }

    @Test
    void aConnectionMayNameItsSchema() {
        subject.run("CREATE SCHEMA IF NOT EXISTS erp");
        subject.run("CREATE TABLE erp." + table + " AS SELECT 7 AS v");
        try (Subject erp = connect(", properties: {schema: erp}")) {
            assertThat(erp.schema()).isEqualTo("erp");
            assertThat(erp.rows("SELECT v FROM " + table)).containsExactly("7");
        }
    }

    @Test
    void aWindowAndSplitsReadEachRowOnce() {
        String rows =
                "SELECT i, TIMESTAMP '2026-03-08 00:00:00' + i * INTERVAL '1' MINUTE AS at FROM UNNEST(sequence(1, 300)) n (i)";
        Sync window = query(
                "SELECT * FROM (" + rows + ") WHERE at >= TIMESTAMP '${lastTime}' AND at < TIMESTAMP '${currentTime}'");
        window.succeeds();
        window.succeeds();
        query(rows)
                .with("source: {splitBy: at, snapshot: PerSplit}, target: {table: split}")
                .succeeds();
        assertThat(reference.rows("SELECT sum(i) FROM " + table + " UNION ALL SELECT sum(i) FROM split"))
                .containsExactly("45150", "45150");
    }
}
