package io.rowferry.cli.datax;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.expansion.Expansion;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.Columns;
import io.rowferry.api.spec.Target;
import io.rowferry.api.spec.TaskSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
    private static final String MYSQL =
            "jdbc:mysql://db:3306/shop?useSSL=false&characterEncoding=utf8&serverTimezone=GMT%2B8";
    private static final String POSTGRES = "jdbc:postgresql://dw/lake?sslmode=verify-full";

    private DataxJobs jobs;

    @BeforeEach
    void start(@TempDir Path folder) {
        jobs = new DataxJobs(folder);
    }

    private static String reader(String connection, String more) {
        return DataxJobs.end("mysqlreader", MYSQL, connection, more);
    }

    private static String writer(String table, String more) {
        return DataxJobs.end("postgresqlwriter", POSTGRES, "table: ['" + table + "']", more);
    }

    private DataxJobs.Result one(String read, String written, String setting, String... options) {
        return jobs.add("orders", reader("table: ['orders']", read), writer("raw.Orders", written), setting)
                .imported(options);
    }

    private static void is(JsonNode actual, String expected) {
        assertThat(actual).isEqualTo(Json.MAPPER.valueToTree(new org.yaml.snakeyaml.Yaml().load(expected)));
    }

    @Test
    void aJobBecomesASuspendedTaskAndItsConnections() {
        DataxJobs.Result result = one(
                "column: ['id', '`order`', \"'eu'\", 'a + 1'], where: 'id > 0', splitPk: 'id'",
                "column: ['ID', '\"Order\"', 'region', 'b'], preSql: ['truncate table @table'], postSql: ['analyze @table; delete from @table where b < 0'], batchSize: 512",
                "speed: {channel: '3', byte: 1048576, record: -1}, errorLimit: {percentage: 0.07}");
        is(result.task(), """
                source: {connection: mysql-shop, table: orders, where: id > 0, splitBy: id}
                target: {connection: postgresql-lake, schema: raw, table: orders, mode: Overwrite, create: Never, newColumns: Fail,
                  postSql: [delete from @target_tbl_nm_full where b < 0]}
                columns: {match: Explicit, map: [{from: id}, {from: order, to: Order}, {value: eu, to: region}, {expression: a + 1, to: b}]}
                channel: {concurrency: 3, rateLimit: {bytesPerSecond: "1048576"}, dirtyRows: {maxPercent: 7.0}}
                suspend: true""");
        is(result.ofKind("SyncConnection").get(0).path("spec"), """
                {type: mysql, host: db, port: 3306, database: shop, tls: {mode: Disable}, timeZone: Etc/GMT-8,
                 credentials: {secretName: mysql-shop-login}}""");
        is(result.ofKind("SyncConnection").get(1).at("/spec/tls"), "mode: VerifyFull");
        assertThat(result.yaml())
                .contains("# writer.parameter.batchSize tunes DataX", "kubectl create secret generic mysql-shop-login");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            errorLimit: {record: 5, percentage: 0.02} | max: 5
            errorLimit: {percentage: 0.02}            | maxPercent: 2.0""")
    void theErrorLimitMeansWhatItDoesInDatax(String setting, String expected) {
        is(one("", "", setting).task().at("/channel/dirtyRows"), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            writeMode: 'insert'                                | mode: Append
            writeMode: 'insert ignore'                         | {mode: Append, onConflict: Skip}
            writeMode: 'REPLACE'                               | mode: Upsert
            writeMode: 'update (a, B)'                         | {mode: Upsert, key: [a, b]}
            preSql: ['DELETE FROM raw.orders;']                | mode: Overwrite
            preSql: ['delete from @table where d = $bizdate']  | {mode: Overwrite, overwriteWhere: "d = ${bizdate}"}
            preSql: ['truncate raw.other']                     | {mode: Append, preSql: [truncate raw.other]}""")
    void theModeComesFromWriteModeAndPreSql(String written, String expected) {
        ObjectNode target = (ObjectNode) one("", written, "").task().path("target");
        is(target.without(List.of("connection", "schema", "table", "create", "newColumns")), expected);
    }

    @Test
    void parametersBecomeVariablesUnlessTheyAreSql() {
        JsonNode task = one(
                        "where: \"r = '$region' and id in (${ids}) and k = ${kind} and v$x = '$.a'\"",
                        "",
                        "speed: {channel: ${n}}",
                        "-Dregion=eu west",
                        "-Dids=1,2",
                        "-Dn=2")
                .task();
        assertThat(task.at("/source/where").asText())
                .isEqualTo("r = '${region}' and id in (1,2) and k = ${kind} and v$x = '$.a'");
        is(task.path("variables"), "{region: eu west}");
        assertThat(task.at("/channel/concurrency").asInt()).isEqualTo(2);
    }

    @Test
    void aWindowBecomesAnIncrementalTask() {
        JsonNode task = one(
                        "column: ['id', 'at'], where: \"at >= '${lastTime}' and at < '${currentTime}'\"",
                        "writeMode: 'update'",
                        "",
                        "-DlastTime=2026-01-01 00:00:00")
                .task();
        assertThat(task.at("/source/query").asText())
                .isEqualTo("SELECT id, at FROM orders WHERE at >= '${lastTime}' and at < '${currentTime}'");
        is(task.path("incremental"), "{cursor: at, initialValue: '2026-01-01 00:00:00'}");
    }

    @Test
    void shardsInOneDatabaseAreOneQuery() {
        JsonNode task = jobs.add("a", reader("table: ['t_[08-10]']", "column: ['*']"), writer("t", ""), "")
                .imported()
                .task();
        assertThat(task.at("/source/query").asText())
                .isEqualTo("SELECT * FROM t_08\nUNION ALL SELECT * FROM t_09\nUNION ALL SELECT * FROM t_10");
    }

    @Test
    void shardsInSeveralDatabasesShareTheirTarget() {
        jobs.add(
                "a",
                reader("table: ['t']}, {jdbcUrl: ['jdbc:mysql://db2/shop'], table: ['t']", ""),
                writer("t", "writeMode: 'replace'"),
                "");
        assertThat(jobs.imported().messages()).contains("--key t=COLUMN");
        assertThat(jobs.imported("--key", "t=id").ofKind("SyncTask"))
                .hasSize(2)
                .allMatch(task -> task.at("/spec/target/shared").asBoolean()
                        && task.at("/spec/target/key/0").asText().equals("id"));
    }

    @Test
    void twoHundredJobsFoldIntoOneBatchWhoseTasksAreEachJobsOwn() {
        List<String> ways = List.of(
                "writeMode: 'update'", "preSql: ['truncate @table']", "column: ['x', 'y']", "writeMode: 'ignore'");
        for (int i = 0; i < 200; i++) {
            jobs.add(
                    "t_" + i,
                    reader("table: ['t" + i + "']", ""),
                    writer("t" + i, ways.get(i % 4)),
                    "speed: {channel: 2}");
        }
        DataxJobs.Result result = jobs.imported();
        assertThat(result.ofKind("SyncConnection")).hasSize(2);
        assertThat(result.ofKind("BatchSyncTask")).hasSize(1);
        JsonNode batch = result.ofKind("BatchSyncTask").get(0);
        assertThat(batch.at("/spec/channel/concurrency").asInt()).isEqualTo(2);
        Map<String, TaskSpec> tasks = Expansion.of(
                        "b", Json.MAPPER.convertValue(batch.path("spec"), BatchSpec.class), "shop", List.of())
                .tasks();
        assertThat(tasks).hasSize(200);
        assertThat(tasks.get("b-t-4").target().mode()).isEqualTo(Target.Mode.UPSERT);
        assertThat(tasks.get("b-t-5").target().mode()).isEqualTo(Target.Mode.OVERWRITE);
        assertThat(tasks.get("b-t-6").columns().map())
                .extracting(Columns.Entry::position)
                .containsExactly(1, 2);
        assertThat(tasks.get("b-t-7").target().onConflict()).isEqualTo(Target.OnConflict.SKIP);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            mandatoryEncoding: 'GBK'                     | column: ['*']                       | mandatoryEncoding may change the data
            session: ['set time_zone = 1']               | column: ['*']                       | session has a statement
            column: ['a', 'b']                           | column: ['a']                       | 2 columns and the writer 1
            where: '${filter}'                           | column: ['*']                       | -Dfilter=VALUE
            where: 'a > from_unixtime(${lastTime})'      | column: ['*']                       | seconds since 1970
            where: 'a > ${lastTime}'                     | preSql: ['truncate @table']         | Overwrite with incremental
            column: ['*']                                | preSql: ['truncate orders']         | write @table
            column: ['*']                                | preSql: ['truncate @table; insert into @table values (1)'] | after emptying it
            x: hunter2                                   | column: ['*']                       | not JSON: see line 1""")
    void aJobThatCannotBeTranslatedIsNamedAndTheOthersGoOn(String read, String written, String message) {
        jobs.add("good", reader("table: ['g']", ""), writer("g", ""), "");
        DataxJobs.Result result = one(read, written, "");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.messages()).contains("orders.json: ", message, "Imported 1 of 2");
        assertThat(result.ofKind("SyncTask")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            oraclereader    | jdbc:oracle:thin:@//db:1521/erp            | oracle    | ORDERS
            oraclereader    | jdbc:oracle:thin:@db:1521:erp              | oracle    | ORDERS
            sqlserverreader | jdbc:sqlserver://db:1433;DatabaseName=erp  | sqlserver | Orders
            rdbmsreader     | jdbc:db2://db:50000/erp                    | db2       | ORDERS""")
    void otherDatabasesLoadIntoGreenplum(String plugin, String url, String type, String table) {
        DataxJobs.Result result = jobs.add(
                        "a",
                        DataxJobs.end(plugin, url, "table: ['Orders']", ""),
                        DataxJobs.end("gpdbwriter", POSTGRES, "table: ['t']", "copy_queue_size: 1000"),
                        "")
                .imported();
        assertThat(result.task().at("/source/table").asText()).isEqualTo(table);
        assertThat(result.ofKind("SyncConnection"))
                .extracting(connection -> connection.at("/metadata/name").asText())
                .containsExactly(type + "-erp", "greenplum-lake");
        assertThat(result.yaml()).contains("# writer.parameter.copy_queue_size tunes DataX");
    }

    @Test
    void anSftpServerNeedsItsKeyAndAnFtpServerDoesNot() {
        String end =
                "{name: 'ftp%s', parameter: {protocol: '%s', host: 'drop', port: 2222, username: 'u', password: 'hunter2', path: '/srv/in/day/%s', timeout: 5}}";
        jobs.add(
                "a",
                end.formatted("reader", "sftp", "*.csv"),
                end.formatted("writer", "ftp", "$bizdate', fileName: 'x.csv', writeMode: 'append"),
                "");
        assertThat(jobs.imported().messages()).contains("--host-key \"drop=");
        DataxJobs.Result result = jobs.imported(
                "--host-key", "drop=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA");
        assertThat(result.task().at("/source/path").asText()).isEqualTo("day/*.csv");
        assertThat(result.task().at("/target/path").asText()).isEqualTo("day/${bizdate}");
        assertThat(result.ofKind("SyncConnection"))
                .extracting(connection -> connection.at("/spec/type").asText()
                        + connection.at("/spec/root").asText())
                .containsExactly("sftp/srv/in", "ftp/srv/in");
    }

    private DataxJobs.Result fromHdfs(String parameters) {
        String reader = "{name: 'hdfsreader', parameter: {path: '/user/hive/t/*', column: ['*'], " + parameters + "}}";
        return jobs.add("a", reader, writer("t", ""), "").imported();
    }

    @Test
    void aNameServiceKeepsItsNameNodes() {
        DataxJobs.Result result = fromHdfs(
                "defaultFS: 'hdfs://ns', fileType: 'TEXT', haveKerberos: false, hadoopConfig: {'dfs.nameservices': 'ns', 'dfs.ha.namenodes.ns': 'a', 'dfs.namenode.rpc-address.ns.a': 'nn:8020', 'dfs.client.failover.proxy.provider.ns': 'X', 'io.file.buffer.size': 1}");
        assertThat(result.task().at("/source/path").asText()).isEqualTo("t/**");
        assertThat(result.ofKind("SyncConnection")
                        .get(0)
                        .path("spec")
                        .toString()
                        .replace("\"", ""))
                .isEqualTo(
                        "{host:ns,properties:{dfs.ha.namenodes.ns:a,dfs.namenode.rpc-address.ns.a:nn:8020},root:/user/hive,type:hdfs}");
        assertThat(result.yaml()).contains("io.file.buffer.size is left out");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            defaultFS: 'hdfs://nn:8020', fileType: 'seq'                      | fileType is seq
            defaultFS: 'hdfs://nn:8020', fileType: 'text', compress: 'lzo'    | only gzip
            defaultFS: 'hdfs://nn:8020', fileType: 'text', haveKerberos: true | Kerberos
            defaultFS: 'viewfs://lake', fileType: 'text'                      | must be hdfs://""")
    void whatHdfsJobsCannotBringIsNamed(String parameters, String message) {
        assertThat(fromHdfs(parameters).messages()).contains(message, "Imported 0 of 1");
    }

    @Test
    void aPasswordInAUrlIsNotShown() {
        jobs.add(
                "a",
                DataxJobs.end("mysqlreader", "jdbc:mysql://db/shop?password=a$hunter", "table: ['t']", ""),
                writer("t", ""),
                "");
        jobs.add(
                "b",
                DataxJobs.end("oraclereader", "jdbc:oracle:thin:scott/x$hunter@db:1521:x", "table: ['t']", ""),
                writer("u", ""),
                "");
        assertThat(jobs.imported().messages()).contains("Imported 1 of 2");
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameTask() {
        JsonNode clean = one("", "", "").task();
        jobs.file(
                "orders",
                "\uFEFF// it's nightly\r\n{job: {content: [{reader: %s,\r\nwriter: %s},]}}"
                        .formatted(reader("table: ['orders']", ""), writer("raw.Orders", "")));
        assertThat(jobs.imported().task()).isEqualTo(clean);
    }
}
