package io.rowferry.cli.datax;

import static io.rowferry.cli.datax.DataxJobs.READER;
import static io.rowferry.cli.datax.DataxJobs.WRITER;
import static io.rowferry.cli.datax.DataxJobs.has;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The URLs, sessions and SQL of jobs that read or write a database. */
class ImportDatabasesTest {
    private DataxJobs jobs;

    @BeforeEach
    void start(@TempDir Path folder) {
        jobs = new DataxJobs(folder);
    }

    private DataxJobs.Result reading(String url, String keys) {
        return jobs.add("a", DataxJobs.end("rdbmsreader", url, "table: ['t']", keys), WRITER, "")
                .imported();
    }

    private DataxJobs.Result writing(String url, String keys) {
        return jobs.add("a", READER, DataxJobs.end("rdbmswriter", url, "table: ['t']", keys), "")
                .imported();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            jdbc:sqlserver://;serverName=db;portNumber=14;databaseName=erp           | host: db, port: 14, database: erp
            jdbc:sqlserver://db;port=14;databaseName=erp;trustStorePassword=a$hunter | port: 14
            jdbc:teradata://db/PASSWORD=a$hunter,DATABASE=erp,DBS_PORT=26            | type: teradata, port: 26, database: erp
            jdbc:sap://db:30015?databaseName=erp&currentSchema=S                     | properties: {currentschema: S}
            jdbc:mysql://db/erp?zeroDateTimeBehavior=CONVERT_TO_NULL                 | zeroDates: AsNull
            jdbc:sap://db:30015?currentschema=S                                      | type: hana, port: 30015
            jdbc:trino://db:8080/hive/erp                                            | database: hive, properties: {schema: erp}
            jdbc:h2:file:/data/erp                                                   | type: h2, database: /data/erp
            jdbc:duckdb:/data/erp.db                                                 | type: duckdb, database: /data/erp.db""")
    void aUrlBecomesItsConnection(String url, String expected) {
        has(reading(url, "checkSlave: true").connection(0), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            jdbc:sqlserver://;databaseName=erp          | names no host
            jdbc:sqlserver://db;port=x;databaseName=erp | not a number
            jdbc:mysql://db/erp&password=hunter2        | is not of the form
            jdbc:h2:/data/erp;MODE=MySQL                | has settings after its file
            jdbc:teradata://db/DATABASE=erp,TMODE=TERA  | sets TMODE""")
    void aUrlThatWouldBeMisreadIsRefused(String url, String message) {
        assertThat(reading(url, "").messages()).contains(message, "Imported 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            jdbc:oracle:thin:@db:1521:erp | alter session set TIME_ZONE='US/Pacific' | US/Pacific
            jdbc:mysql://db/erp           | set time_zone = '+08:00'                 | Etc/GMT-8
            jdbc:postgresql://db/erp      | SET TIME ZONE 'Asia/Shanghai';           | Asia/Shanghai""")
    void aSessionsTimeZoneDecidesTheOtherSidesWallTimes(String url, String statement, String zone) {
        String session = "session: [\"" + statement + "\"]";
        has(reading(url, session).connection(1), "host: dw, timeZone: " + zone);
        assertThat(reading(url, session + ", where: 'at > 1'").messages()).contains("session has a statement");
    }

    @Test
    void aNameTakesTheCaseOfItsDatabase() {
        has(reading("jdbc:firebirdsql://db/erp", "").task().path("source"), "table: T");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            jdbc:oracle:thin:@dw:1521/dw ! ods_${name}          ! ODS_${name|upper}
            jdbc:postgresql://dw/dw      ! T_${name}_${bizdate} ! t_${name|lower}_${bizdate}
            jdbc:postgresql://dw/dw      ! "T_${name}"          ! T_${name}
            jdbc:mysql://dw/dw           ! T_${name}            ! T_${name}""")
    void aParameterInTheTargetsNameTakesThatCaseToo(String url, String table, String expected) {
        jobs.add("a", READER, DataxJobs.end("rdbmswriter", url, "table: ['" + table + "']", ""), "");
        assertThat(jobs.imported("-Dname=Eu").task().at("/target/table").asText())
                .isEqualTo(expected);
    }

    @Test
    void theWriterForGaussDbMayUseTheDriverOfPostgresql() {
        jobs.add("a", READER, DataxJobs.end("gaussdbwriter", "jdbc:postgresql://dw/dw", "table: ['t']", ""), "");
        has(jobs.imported().connection(1), "type: opengauss");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            jdbc:mysql://dw/dw                        | truncate table dw.t | mode: Overwrite
            jdbc:mysql://dw/dw                        | delete from other.t | mode: Append, preSql: [delete from other.t]
            jdbc:postgresql://dw/dw?currentSchema=raw | truncate raw.t      | mode: Overwrite""")
    void theUrlSaysWhetherPreSqlEmptiesTheTarget(String url, String statement, String expected) {
        has(writing(url, "preSql: ['" + statement + "']").task().path("target"), expected);
    }

    @Test
    void aDifferenceInWhichRowsAreWrittenIsPointedOut() {
        assertThat(writing(
                                "jdbc:mysql://dw/dw",
                                "preSql: ['delete from t where id < 0'], emptyAsNull: true, writeThreadCount: 2")
                        .yaml())
                .contains("does not meet target.overwriteWhere", "emptyAsNull is left out", "writeThreadCount tunes");
    }

    @Test
    void aClauseAfterTheConditionMakesAQuery() {
        String url = "jdbc:mysql://db/erp";
        has(
                reading(url, "where: 'a > 0 limit 10'").task().path("source"),
                "query: SELECT * FROM t WHERE a > 0 limit 10");
        has(
                reading(url, "where: \"a = 'limit 1' or a in (select b from u order by b)\"")
                        .task()
                        .path("source"),
                "table: t");
        jobs.add("a", DataxJobs.end("mysqlreader", url, "table: ['t', 'u']", "where: 'a limit 1'"), WRITER, "");
        assertThat(jobs.imported().task().at("/source/query").asText())
                .isEqualTo(
                        "SELECT * FROM (SELECT * FROM t WHERE a limit 1) part1\nUNION ALL SELECT * FROM (SELECT * FROM u WHERE a limit 1) part2");
    }

    @Test
    void aFormatForDatesIsRefusedOnlyWhereTheSqlCanUseIt() {
        String url = "jdbc:oracle:thin:@db:1521/erp";
        String session = "session: [\"alter session set NLS_DATE_FORMAT = 'dd.mm.yyyy'\"], ";
        assertThat(reading(url, session + "column: ['a', 'b']").status()).isZero();
        assertThat(writing(url, session + "preSql: ['delete from @table']").status())
                .isZero();
        assertThat(reading(url, session + "column: ['to_char(a)']").messages()).contains("session has a statement");
        assertThat(reading(url, session + "where: 'a > b'").messages()).contains("session has a statement");
    }

    @Test
    void aStatementThatEveryRunWouldRefuseIsAnObstacle() {
        assertThat(writing("jdbc:oracle:thin:@dw:1521/dw", "postSql: ['call p()']")
                        .messages())
                .contains("starts with call", "Imported 0");
        has(writing("jdbc:postgresql://dw/dw", "postSql: ['call p()']").task().path("target"), "postSql: [call p()]");
    }

    @Test
    void identityInsertIsLeftToRowferry() {
        assertThat(writing("jdbc:sqlserver://dw;databaseName=dw", "session: ['SET IDENTITY_INSERT dbo.t ON']")
                        .yaml())
                .contains("IDENTITY_INSERT is left out");
    }
}
