package io.rowferry.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.spec.TableName;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Sync;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The suite against a real HiveServer2, which dev/test-against starts. */
@EnabledIfEnvironmentVariable(named = "ROWFERRY_TEST_HIVE_PORT", matches = ".+")
class HiveIT extends DialectSuite {
    @Override
    Subject open() {
        Subject hive = new Subject(
                EnginesIT.endpoint(
                        "type: hive, host: 127.0.0.1, port: " + Database.variable("HIVE")
                                + ", database: default, tls: {mode: Disable}",
                        "rowferry",
                        "any"),
                Map.of());
        String table = hive.quoted(hive.table(""));
        hive.run("CREATE TABLE " + table + """
                 (id bigint, n decimal(38,10), [order] string, b binary, yes boolean, f float, d double, day date, at timestamp, tiny tinyint,
                 c char(3), v varchar(2), tz timestamp with local time zone)""");
        hive.run("INSERT INTO " + table + """
                 VALUES (9223372036854775807, 1234567890123456789012345678.0123456789BD, decode(unhex('F09F98805C20'), 'UTF-8'), unhex('00ff'), true,
                   CAST('1.2345678' AS float), CAST('NaN' AS double), '1500-03-01', '2026-03-08 02:30:00.370371', -128, 'a', '订单', '2026-11-01 06:30:00.5 UTC'),
                  (0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
        return hive;
    }

    @Override
    void checkCopy() {
        assertThat(
                        reference.rows(
                                "SELECT concat_ws('|', id, n, \"order\", b, yes, f, d, day, at, tiny, c, v, tz) FROM copy0 ORDER BY id"))
                .containsExactly(
                        "0",
                        "9223372036854775807|1234567890123456789012345678.0123456789|😀\\ |\\x00ff|t|1.2345678|NaN|1500-03-01"
                                + "|2026-03-08 02:30:00.370371|-128|a  |订单|2026-11-01 06:30:00.5+00");
    }

    @Test
    void nestedValuesArriveAsTextAndErrorsHaveTheirReasons() {
        query("SELECT array('a\"b', NULL) AS a, map('k', 1) AS m, named_struct('x', 1.5) AS s")
                .succeeds();
        assertThat(reference.one("SELECT concat_ws('|', a, m, s) FROM " + table))
                .isEqualTo("[\"a\\\"b\",null]|{\"k\":1}|{\"x\":1.5}");
        query("SELECT nothing FROM nowhere").fails("InvalidSql");
        out(new TableName("default", "absent"), "none", "Append").fails("SourceMissing");
    }

    @Test
    void bytesThatAreNoTextAreNotReplacedInSilence() {
        String bytes = subject.quoted(subject.table(""));
        subject.run("CREATE TABLE " + bytes + " STORED AS PARQUET AS SELECT unhex('61ff') AS v");
        String place = subject.rows("DESCRIBE FORMATTED " + bytes).stream()
                .filter(row -> row.startsWith("Location"))
                .findFirst()
                .orElseThrow()
                .replaceAll(".*file:([^ :]+).*", "$1");
        String text = subject.table("");
        subject.run("CREATE EXTERNAL TABLE " + text + " (v string) STORED AS PARQUET LOCATION '" + place + "'");
        try {
            out(new TableName("default", text), "t", "Append").fails("ServerError");
        } finally {
            subject.run("DROP TABLE " + text);
            subject.run("DROP TABLE " + bytes);
        }
    }

    @Test
    void aWindowAndSplitsReadEachRowOnce() {
        String rows =
                "SELECT i + 1 AS i, TIMESTAMP '2026-03-08 00:00:00' + INTERVAL (i) MINUTE AS at FROM (SELECT posexplode(split(space(299), ' ')) AS (i, x)) n";
        Sync window = query("SELECT * FROM (" + rows + ") w WHERE at >= '${lastTime}' AND at < '${currentTime}'");
        window.succeeds();
        window.succeeds();
        query(rows)
                .with("source: {splitBy: at, snapshot: PerSplit}, target: {table: split}")
                .succeeds();
        assertThat(reference.rows("SELECT sum(i) FROM " + table + " UNION ALL SELECT sum(i) FROM split"))
                .containsExactly("45150", "45150");
    }
}
