package io.rowferry.cli.datax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.FtpServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imported jobs, run from MariaDB into PostgreSQL. */
class ImportIT {
    private static final String USER = System.getenv("ROWFERRY_TEST_USER");
    private static final String PASSWORD = System.getenv("ROWFERRY_TEST_PASSWORD");
    private static final String MYSQL = "jdbc:mysql://127.0.0.1:" + System.getenv("ROWFERRY_TEST_MYSQL_PORT") + "/";
    private static final String POSTGRES =
            "jdbc:postgresql://127.0.0.1:" + System.getenv("ROWFERRY_TEST_PG_PORT") + "/postgres";

    private final String name = "rf_" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path folder;

    private Connection source;
    private Connection target;
    private DataxJobs jobs;

    @BeforeEach
    void start() throws SQLException {
        source = DriverManager.getConnection(MYSQL + "?sslMode=DISABLED&allowMultiQueries=true", USER, PASSWORD);
        target = DriverManager.getConnection(POSTGRES, USER, PASSWORD);
        run(source, "CREATE DATABASE " + name + "; USE " + name + "; SET sql_mode = ''");
        run(target, "CREATE SCHEMA " + name + "; SET search_path = " + name);
        jobs = new DataxJobs(folder.resolve("jobs"));
    }

    @AfterEach
    void stop() throws SQLException {
        run(source, "DROP DATABASE " + name);
        run(target, "DROP SCHEMA " + name + " CASCADE");
        source.close();
        target.close();
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String rows(String table) throws SQLException {
        try (Statement statement = target.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT string_agg(t::text, ' ' ORDER BY t::text) FROM " + table + " t")) {
            return result.next() ? result.getString(1) : null;
        }
    }

    private void job(String table, String connection, String read, String written) {
        jobs.add(
                table,
                DataxJobs.end("mysqlreader", MYSQL + name, connection, read),
                DataxJobs.end("postgresqlwriter", POSTGRES, "table: ['" + name + "." + table + "']", written),
                "errorLimit: {record: 0}");
    }

    @Test
    void columnsArriveByPositionHoweverTheJobListsThem() throws Exception {
        run(
                source,
                "CREATE TABLE s (a int, b text, d date); INSERT INTO s VALUES (1, 'x', '0000-00-00'), (2, 'y', '2026-03-08');"
                        + " CREATE TABLE p0 (a int); CREATE TABLE p1 (a int); INSERT INTO p0 VALUES (1); INSERT INTO p1 VALUES (2)");
        run(
                target,
                "CREATE TABLE lists (b text, n int, k text, z int); CREATE TABLE stars (x int, y text, z date); CREATE TABLE named (z date, y text, x int);"
                        + " CREATE TABLE picked (y text, x int); CREATE TABLE shards (x int); INSERT INTO stars VALUES (9); INSERT INTO shards VALUES (9)");
        job(
                "lists",
                "table: ['s']",
                "column: ['a * 10', 'b', \"'${tag}'\", 'null'], where: \"b = '$only'\"",
                "column: ['n', 'b', 'k', 'z']");
        job("stars", "table: ['s']", "column: ['*'], splitPk: 'a'", "column: ['*'], preSql: ['truncate table @table']");
        job("named", "querySql: ['select a, upper(b), d from s;']", "", "column: ['x', 'y', 'z']");
        job(
                "picked",
                "table: ['s']",
                "column: ['b', 'a as n']",
                "column: ['*'], postSql: ['delete from @table where x = 1']");
        job("shards", "table: ['p[0-1]']", "column: ['a']", "column: ['x'], preSql: ['delete from @table']");
        jobs.planAndRun("-Dtag=eu", "-Donly=y");
        assertThat(rows("lists")).isEqualTo("(y,20,eu,)");
        assertThat(rows("stars")).isEqualTo("(1,x,) (2,y,2026-03-08)");
        assertThat(rows("named")).isEqualTo("(,X,1) (2026-03-08,Y,2)");
        assertThat(rows("picked")).isEqualTo("(y,2)");
        assertThat(rows("shards")).isEqualTo("(1) (2)");
    }

    @Test
    void textFilesAreWrittenAndReadByPosition() throws Exception {
        run(
                source,
                "CREATE TABLE s (a int, b text, d date); INSERT INTO s VALUES (1, 'x|y', NULL), (2, '', '2026-03-08')");
        run(target, "CREATE TABLE loaded (d date, k text, a int, b text)");
        Path out = Files.createDirectory(folder.resolve("out"));
        jobs.add(
                "step",
                DataxJobs.end("mysqlreader", MYSQL + name, "table: ['s']", "column: ['a', 'b', 'd']"),
                "{name: 'txtfilewriter', parameter: {path: '" + out
                        + "', fileName: 'part', writeMode: 'truncate', fieldDelimiter: '|', header: ['A', 'B', 'D']}}",
                "");
        jobs.planAndRun();
        assertThat(Files.readAllLines(out.resolve("part"))).startsWith("A|B|D", "1|\"x|y\"|\\N");
        Path in = Files.createDirectory(folder.resolve("in"));
        Files.writeString(in.resolve("one"), "A|B|D\n1|\"x|y\"|\\N\n2||2026.03.08\n");
        jobs.add(
                "step",
                "{name: 'txtfilereader', parameter: {path: ['" + in
                        + "'], fieldDelimiter: '|', skipHeader: 'true', column: [{index: 0, type: 'long'}, {index: 1, type: 'string'}, {index: 2, type: 'date', format: 'yyyy.MM.dd'}, {value: 'eu', type: 'string'}]}}",
                DataxJobs.end(
                        "postgresqlwriter", POSTGRES, "table: ['" + name + ".loaded']", "column: ['a', 'b', 'd', 'k']"),
                "errorLimit: {record: 0}");
        jobs.planAndRun();
        assertThat(rows("loaded")).isEqualTo("(,eu,1,x|y) (2026-03-08,eu,2,\"\")");
    }

    @Test
    void aStarReadsTheFilesOfSubfoldersToo() throws Exception {
        run(target, "CREATE TABLE loaded (a int, at timestamp)");
        Path in = folder.resolve("in");
        Files.writeString(
                Files.createDirectories(in.resolve("late")).resolve("b.csv"),
                "2,08.03.2026 15:00:00\n,08.03.2026 16:00:00\n");
        Files.writeString(in.resolve("a.csv"), "1,08.03.2026 03:00:00\n");
        Files.writeString(in.resolve("other.txt"), "3,08.03.2026 04:00:00\n");
        jobs.add(
                "step",
                "{name: 'txtfilereader', parameter: {path: '" + in
                        + "/*.csv', column: [{index: 0, type: 'long'}, {index: 1, type: 'date', format: 'dd.MM.yyyy hh:mm:ss'}]}}",
                DataxJobs.end("postgresqlwriter", POSTGRES, "table: ['" + name + ".loaded']", "column: ['a', 'at']"),
                "errorLimit: {record: 0}");
        jobs.planAndRun();
        assertThat(rows("(SELECT a, at::time FROM loaded)")).isEqualTo("(,16:00:00) (1,03:00:00) (2,15:00:00)");
    }

    @Test
    void aTablesEmptyTextForANumberIsDirty() throws Exception {
        run(source, "CREATE TABLE s (a text); INSERT INTO s VALUES ('1'), ('')");
        run(target, "CREATE TABLE loaded (a int)");
        jobs.add(
                "step",
                DataxJobs.end("mysqlreader", MYSQL + name, "table: ['s']", "column: ['a']"),
                DataxJobs.end(
                        "postgresqlwriter",
                        POSTGRES,
                        "table: ['" + name + ".loaded']",
                        "column: ['a'], emptyAsNull: true"),
                "errorLimit: {record: 1}");
        jobs.planAndRun();
        assertThat(rows("loaded")).isEqualTo("(1)");
    }

    @Test
    void aPartitionsFolderDoesNotShiftTheColumns() throws Exception {
        run(target, "CREATE TABLE loaded_eu (a int, b text)");
        Path in = folder.resolve("in");
        Files.writeString(Files.createDirectories(in.resolve("day=7")).resolve("part"), "1,x\n");
        jobs.add(
                "step",
                "{name: 'txtfilereader', parameter: {path: '" + in + "/*', column: ['*']}}",
                DataxJobs.end(
                        "postgresqlwriter", POSTGRES, "table: ['" + name + ".loaded_$region']", "column: ['a', 'b']"),
                "errorLimit: {record: 0}");
        jobs.planAndRun("-Dregion=EU");
        assertThat(rows("loaded_eu")).isEqualTo("(1,x)");
    }

    @Test
    void anFtpJobWritesAFileAndAnotherReadsIt() throws Exception {
        FtpServerFactory factory = FtpServers.withUser(new ListenerFactory(), USER, PASSWORD, folder);
        FtpServer server = factory.createServer();
        server.start();
        try {
            String login = "protocol: 'ftp', host: '127.0.0.1', username: 'u', password: 'hunter2', port: "
                    + factory.getListener("default").getPort()
                    + ", path: '/srv/drop/day', compress: 'gzip', encoding: 'GBK'";
            thereAndBack("ftp", login, "");
            assertThat(folder.resolve("srv/drop/day/part.gz")).isNotEmptyFile();
        } finally {
            server.stop();
        }
    }

    @Test
    void hdfsJobsWriteAndReadTextAsHiveDoesAndParquetAndOrc() throws Exception {
        try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(
                        new Configuration(), folder.resolve("hdfs").toFile())
                .build()) {
            String login = "defaultFS: 'hdfs://127.0.0.1:" + cluster.getNameNodePort() + "', hdfsUsername: '"
                    + System.getProperty("user.name") + "', fieldDelimiter: '\\u0001', path: '/user/hive/ods.db/";
            String columns = ", column: [{name: 'a', type: 'int'}, {name: 'b', type: 'string'}]";
            thereAndBack("hdfs", login + "t', fileType: 'text'", columns);
            assertThat(cluster.getFileSystem().open(new org.apache.hadoop.fs.Path("/user/hive/ods.db/t/part")))
                    .hasBinaryContent("1\1x,\"y\"\n2\1\n3\1\\N\n".getBytes(UTF_8));
            thereAndBack("hdfs", login + "p', fileType: 'parquet'", columns);
            thereAndBack("hdfs", login + "o', fileType: 'orc', compress: 'SNAPPY'", columns);
        }
    }

    private void thereAndBack(String plugin, String both, String written) throws Exception {
        run(
                source,
                "CREATE OR REPLACE VIEW s AS SELECT 1 a, 'x,\"y\"' b UNION ALL SELECT 2, '' UNION ALL SELECT 3, NULL");
        run(target, "DROP TABLE IF EXISTS back; CREATE TABLE back (b text, a int)");
        jobs.add(
                "step",
                DataxJobs.end("mysqlreader", MYSQL + name, "table: ['s']", "column: ['a', 'b']"),
                "{name: '" + plugin + "writer', parameter: {fileName: 'part', writeMode: 'truncate', " + both + written
                        + "}}",
                "errorLimit: {record: 0}");
        jobs.planAndRun();
        jobs.add(
                "step",
                "{name: '" + plugin
                        + "reader', parameter: {column: [{index: 1, type: 'string'}, {index: 0, type: 'long'}], " + both
                        + "}}",
                DataxJobs.end("postgresqlwriter", POSTGRES, "table: ['" + name + ".back']", "column: ['b', 'a']"),
                "errorLimit: {record: 0}");
        jobs.planAndRun();
        assertThat(rows("(SELECT a, length(b) FROM back)")).isEqualTo("(1,5) (2,0) (3,)");
    }

    @Test
    void aWindowedJobCopiesEachRowOnceWithNoScript() throws Exception {
        run(source, "CREATE TABLE s (id int, at datetime); INSERT INTO s VALUES (1, '2020-01-01'), (2, '2021-01-01')");
        run(target, "CREATE TABLE log (id int, at timestamp)");
        job(
                "log",
                "querySql: [\"select id, at from s where at >= '${lastTime}' and at < '${currentTime}'\"]",
                "",
                "column: ['id', 'at']");
        jobs.planAndRun("-DlastTime=2020-06-01 00:00:00");
        run(source, "INSERT INTO s VALUES (3, '2021-01-01')");
        jobs.planAndRun("-DlastTime=2020-06-01 00:00:00");
        assertThat(rows("(SELECT id FROM log)")).isEqualTo("(2) (3)");
    }
}
