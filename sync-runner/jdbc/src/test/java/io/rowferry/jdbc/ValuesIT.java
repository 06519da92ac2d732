package io.rowferry.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachPath;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A value arrives unchanged, or its row is dirty. */
class ValuesIT extends WithDatabases {
    private static final List<String> TEXTS = Arrays.asList(
            "tab\there",
            "line\nbreak\r\n",
            "back\\slash\\",
            "\\N",
            "NULL",
            "\\.",
            "🚢 订单",
            "it's \"q\"",
            " pad ",
            "",
            null);

    static Stream<Arguments> routes() {
        return Stream.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.SQLITE)
                .flatMap(from -> Stream.of(Engine.values()).map(to -> arguments(from, to)));
    }

    /** That is how an export or a lake has the values of a char column. */
    @Test
    void aTextThatIsPaddedToItsColumnsWidthArrivesWhereThePaddingStays() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t AS SELECT 'é   '::text AS v");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (v char(4))");
        Sync.of(from, to, "Overwrite").with("check: Checksum").copies();
        assertThat(to.rows()).containsExactly("é   ");
        Sync.of(from, database(Engine.MYSQL, "CREATE TABLE t (v char(4))"), "Overwrite")
                .fails("DirtyRows", "padding");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void textAndBytesAreEachThemselves(Engine source, Engine target) {
        Database from = database(
                source,
                "CREATE TABLE t (id int PRIMARY KEY, words text, data " + source.pick("bytea", "blob", "blob") + ")");
        byte[] everyByte = new byte[256];
        for (int i = 0; i < 256; i++) {
            everyByte[i] = (byte) i;
        }
        for (int i = 0; i < TEXTS.size(); i++) {
            from.insert(
                    "t",
                    i,
                    TEXTS.get(i),
                    i == 0
                            ? everyByte
                            : TEXTS.get(i) == null ? null : TEXTS.get(i).getBytes(UTF_8));
        }
        Database to = database(target);
        Sync.of(from, to, "Overwrite").copies();
        assertThat(to.rows("SELECT words FROM t WHERE words IS NOT NULL ORDER BY id"))
                .isEqualTo(TEXTS.subList(0, 10));
        assertThat(to.rows("SELECT id FROM t WHERE words IS NULL AND data IS NULL"))
                .containsExactly("10");
        assertThat(to.one(target.pick("SELECT encode(data, 'hex')", "SELECT hex(data)", "SELECT hex(data)")
                        + " FROM t WHERE id = 0"))
                .isEqualToIgnoringCase(HexFormat.of().formatHex(everyByte));
        assertThat(to.one("SELECT length(data) FROM t WHERE id = 9")).isEqualTo("0");
        // A second time goes through staging, and must find nothing to change.
        Sync.of(from, to, "Overwrite").with("check: Checksum").copies();
    }

    /** The source's engine, type and literal; then the created type and its text on PostgreSQL, MySQL and SQLite. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
    MYSQL; tinyint(1); 5; smallint 5; tinyint(1) 5; INTEGER 5
    MYSQL; tinyint(1); -1; smallint -1; tinyint(1) -1; INTEGER -1
    MYSQL; bigint unsigned; 18446744073709551615; numeric(20,0) 18446744073709551615; bigint(20) unsigned 18446744073709551615; DECIMAL_TEXT(20,0) 18446744073709551615
    MYSQL; decimal(38,10); 1234567890123456789012345678.0123456789; numeric(38,10) 1234567890123456789012345678.0123456789; decimal(38,10) 1234567890123456789012345678.0123456789; DECIMAL_TEXT(38,10) 1234567890123456789012345678.0123456789
    MYSQL; datetime(6); '2026-03-08 02:30:00.370371'; timestamp(6) without time zone 2026-03-08 02:30:00.370371; datetime(6) 2026-03-08 02:30:00.370371; DATETIME 2026-03-08 02:30:00.370371
    MYSQL; timestamp(3) NULL; '2026-11-01 05:30:00.5'; timestamp(3) with time zone 2026-11-01 05:30:00.5+00; datetime(6) 2026-11-01 05:30:00.500000; TIMESTAMPTZ 2026-11-01 05:30:00.500+00:00
    MYSQL; date; '0007-03-01'; date 0007-03-01; date 0007-03-01; DATE 0007-03-01
    MYSQL; time; '838:59:59'; interval 838:59:59; time 838:59:59; TEXT 838:59:59
    MYSQL; time; '-01:00:00'; interval -01:00:00; time -01:00:00; TEXT -01:00:00
    MYSQL; float; 16777216; real 1.6777216e+07; float 16777200; REAL 16777216.0
    MYSQL; year; 2026; smallint 2026; year(4) 2026; INTEGER 2026
    MYSQL; enum('b','2','a'); '2'; text 2; enum('b','2','a') 2; TEXT 2
    MYSQL; set('x','y'); 'x,y'; text x,y; set('x','y') x,y; TEXT x,y
    MYSQL; json; '{"b": 1, "a": 1.50}'; json {"b": 1, "a": 1.50}; longtext {"b": 1, "a": 1.50}; TEXT {"b": 1, "a": 1.50}
    MYSQL; varchar(5) CHARACTER SET latin1; 'é€'; character varying(5) é€; varchar(5) é€; TEXT é€
    POSTGRESQL; timestamptz; '2040-01-01 00:00:00.000001-05'; timestamp with time zone 2040-01-01 05:00:00.000001+00; datetime(6) 2040-01-01 05:00:00.000001; TIMESTAMPTZ 2040-01-01 05:00:00.000001+00:00
    POSTGRESQL; timestamp; '2026-03-08 02:30:00'; timestamp without time zone 2026-03-08 02:30:00; datetime(6) 2026-03-08 02:30:00.000000; DATETIME 2026-03-08 02:30:00
    POSTGRESQL; numeric; 1.25; numeric 1.25; decimal(65,30) 1.250000000000000000000000000000; DECIMAL_TEXT 1.25
    POSTGRESQL; boolean; true; boolean true; tinyint(1) 1; BOOLEAN 1
    POSTGRESQL; uuid; '0b7e4f0a-3c55-4d3e-9a51-8f2c6d1e7a90'; uuid 0b7e4f0a-3c55-4d3e-9a51-8f2c6d1e7a90; char(36) 0b7e4f0a-3c55-4d3e-9a51-8f2c6d1e7a90; UUID 0b7e4f0a-3c55-4d3e-9a51-8f2c6d1e7a90
    POSTGRESQL; float8; 0.1; double precision 0.1; double 0.1; REAL 0.1
    POSTGRESQL; int[]; '{1,NULL}'; integer[] {1,NULL}; longtext {1,NULL}; TEXT {1,NULL}
    POSTGRESQL; interval; '1 mon 2 days 00:00:03'; interval 1 mon 2 days 00:00:03; varchar(100) 1 mon 2 days 00:00:03; TEXT 1 mon 2 days 00:00:03
    POSTGRESQL; time; '23:59:59.999999'; time without time zone 23:59:59.999999; time(6) 23:59:59.999999; TIME 23:59:59.999999
    SQLITE; INTEGER; 9223372036854775807; bigint 9223372036854775807; bigint(20) 9223372036854775807; INTEGER 9223372036854775807
    SQLITE; DATETIME; '2026-03-08T02:30:00'; timestamp(6) without time zone 2026-03-08 02:30:00; datetime(6) 2026-03-08 02:30:00.000000; DATETIME 2026-03-08T02:30:00
    SQLITE; DECIMAL(8,2); 19.9; numeric(8,2) 19.90; decimal(8,2) 19.90; DECIMAL(8,2) 19.9
    """)
    void aCreatedColumnHoldsTheValue(
            Engine source, String type, String literal, String postgres, String mysql, String sqlite) {
        Database from = database(source, "CREATE TABLE t (v " + type + ")", "INSERT INTO t VALUES (" + literal + ")");
        assumeFalse(type.equals("json") && from.isOraclesMysql(), "It rewrites JSON before Rowferry reads it");
        for (Engine target : List.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.MYSQL_INSERT, Engine.SQLITE)) {
            Database to = database(target);
            String widths = to.isOraclesMysql() ? "(?<=bigint|year)\\(\\d+\\)" : "^$";
            Sync.of(from, to, "Overwrite").copies();
            assertThat(to.type("t", "v") + " " + to.one("SELECT " + asText(target) + " FROM t"))
                    .as("into " + target)
                    .isEqualTo(target.pick(postgres, mysql.replaceFirst(widths, ""), sqlite));
        }
    }

    private static String asText(Engine engine) {
        return engine.pick("v::text", "CAST(v AS char)", "v");
    }

    /** Each is a change that some server makes with no error. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
    POSTGRESQL; timestamp; '2026-01-01 00:00:00.5'; timestamp(0); datetime
    POSTGRESQL; int; 16777217; real; float
    POSTGRESQL; bigint; 9007199254740993; float8; double
    POSTGRESQL; text; 'a '; char(5); char(5)
    POSTGRESQL; numeric; 1.239; numeric(5,2); decimal(5,2)
    POSTGRESQL; numeric; 1.5; int; int
    POSTGRESQL; float8; 1.5; bigint; bigint
    POSTGRESQL; timestamp; '2026-01-01 10:00:00'; date; date
    POSTGRESQL; text; 'abc   '; varchar(3); varchar(3)
    POSTGRESQL; text; '007'; int; int
    POSTGRESQL; text; repeat('é', 32); name;
    POSTGRESQL; text; 'ab'; "char";
    POSTGRESQL; text; '10:00:00.1234567+01'; timetz;
    POSTGRESQL; timestamp; NULL; timestamp NOT NULL DEFAULT now(); timestamp NOT NULL DEFAULT now()
    POSTGRESQL; int; 70000; smallint; smallint
    POSTGRESQL; int; -1; int CHECK (v > 0); int CHECK (v > 0)
    POSTGRESQL; text; '2'; ; enum('a','b')
    POSTGRESQL; text; '🚢'; ; varchar(5) CHARACTER SET latin1
    POSTGRESQL; numeric; 1e40; ; decimal(65,30)
    POSTGRESQL; float8; 'NaN'; ; double
    POSTGRESQL; timestamptz; '2040-01-01'; ; timestamp NULL
    POSTGRESQL; date; 'infinity'; ; date
    POSTGRESQL; json; '{"a": 1, "a": 2}'; jsonb;
    MYSQL; tinyint(1); 5; boolean;
    MYSQL; text; concat('a', char(0)); text;
    MYSQL; time; '25:00:00'; time;
    SQLITE; INTEGER; 'many'; int; int
    """)
    void aValueThatWouldChangeIsDirty(Engine source, String type, String literal, String postgres, String mysql) {
        Database from = database(
                source, "CREATE TABLE t (id int, v " + type + ")", "INSERT INTO t VALUES (1, " + literal + ")");
        for (Engine target : List.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.MYSQL_INSERT)) {
            String into = target.pick(postgres, mysql, null);
            if (into != null) {
                Database to = database(target, "CREATE TABLE t (id int, v " + into + ")");
                RunReport report = Sync.of(from, to, "Append").fails("DirtyRows");
                assertThat(report.message())
                        .containsAnyOf("'v'", "constraint")
                        .doesNotContain("9007199254740993", "1.239", "many");
                assertThat(to.rows()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE"})
    void aZeroDateIsDirtyUnlessItMayBeNull(Engine target) {
        Database from = database(
                Engine.MYSQL, "CREATE TABLE t (id int, v date NOT NULL)", "INSERT INTO t VALUES (1, '0000-00-00')");
        Database to = database(target);
        Sync.of(from, to, "Overwrite").fails("DirtyRows", "zeroDates", "'v'");
        assertThat(to.tables()).doesNotContain("t");
        from.spec.put("zeroDates", "AsNull");
        Sync.of(from, to, "Overwrite").copies();
        assertThat(to.rows()).containsExactly("1|NULL");
    }

    @Test
    void aQuerysBitsAndLongListsAreWhole() {
        Database from = database(Engine.MYSQL, "CREATE TABLE t (b bit(8), w bit(64))", "INSERT INTO t VALUES (5, ~0)");
        Database to = database(Engine.POSTGRESQL);
        Sync.of(from, to, "Append")
                .query(
                        "SELECT coalesce(b, b) AS b, w, (SELECT length(group_concat(repeat('x', 2000000))) FROM @t) AS n FROM @t")
                .copies();
        assertThat(to.rows()).containsExactly("00000101|" + "1".repeat(64) + "|2000000");
    }

    @Test
    void aValueAboveMysqlsPacketSizeIsUpdated() {
        Database to = database(Engine.MYSQL);
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "INSERT INTO t VALUES (1, repeat('x', " + to.one("SELECT @@max_allowed_packet") + ") || 'a')");
        Sync sync = Sync.of(from, to, "Upsert");
        sync.succeeds();
        from.run("UPDATE t SET v = replace(v, 'a', 'A')");
        sync.succeeds();
        assertThat(to.one("SELECT right(v, 2) FROM t")).isEqualTo("xA");
    }

    @OnEachPath
    void bitsKeepTheirLeadingZeros(Engine target) {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (a bit(1), b bit(12))",
                "INSERT INTO t VALUES (1, b'000010100101'), (0, 0)");
        Database to = database(target);
        Sync.of(from, to, "Overwrite").copies();
        assertThat(to.rows(target.isMysql() ? "SELECT bin(a), lpad(bin(b), 12, '0') FROM t" : "SELECT * FROM t"))
                .containsExactlyInAnyOrder("1|000010100101", "0|000000000000");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MYSQL_INSERT"})
    void anIdOfZeroStaysZeroAndAFloatKeepsItsDigits(Engine target) {
        Database from =
                database(Engine.MYSQL, "CREATE TABLE t (id int, v float)", "INSERT INTO t VALUES (0, 1.2345678)");
        Database to = database(target, "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v float)");
        Sync.of(from, to, "Append").copies();
        assertThat(to.rows("SELECT id, v * 1e0 FROM t")).isEqualTo(from.rows("SELECT id, v * 1e0 FROM t"));
    }

    @Test
    void aWallTimeBecomesAnInstantInTheConnectionsZone() {
        Database from =
                database(Engine.MYSQL, "CREATE TABLE t (v datetime)", "INSERT INTO t VALUES ('2026-01-01 08:00:00')");
        from.spec.put("timeZone", "Asia/Shanghai");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (v timestamptz)");
        Sync.of(from, to, "Append").copies();
        assertThat(to.rows()).containsExactly("2026-01-01 00:00:00+00");
    }

    @Test
    void binaryRowsPassOnlyBetweenEqualTypes() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t (v float8)", "INSERT INTO t VALUES (2)");
        Database same = database(Engine.POSTGRESQL, "CREATE TABLE t (v float8)");
        Database other = database(Engine.POSTGRESQL, "CREATE TABLE t (v bigint)");
        assertThat(Sync.of(from, same, "Append").preview(0).path()).allMatch(step -> step.contains("binary COPY"));
        Sync.of(from, other, "Append").copies();
        assertThat(other.rows()).containsExactly("2");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MYSQL_INSERT"})
    void keysThatTheTargetWouldMergeAreKeptApartOrDirty(Engine target) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (k varchar(9) PRIMARY KEY, v int)",
                "INSERT INTO t VALUES ('a', 1), ('A', 2), ('a ', 3)");
        assertThat(Sync.of(from, database(target), "Overwrite").copies().rowsWritten())
                .isEqualTo(3);
        Database merging =
                database(target, "CREATE TABLE t (k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v int)");
        Sync.of(from, merging, "Upsert").fails("DirtyRows");
        // The two need not come in one run.
        Sync.of(from, merging, "Upsert").with("source: {where: v = 1}").succeeds();
        Sync.of(from, merging, "Upsert").with("source: {where: v = 2}").fails("DirtyRows");
        assertThat(merging.rows()).containsExactly("a|1");
    }
}
