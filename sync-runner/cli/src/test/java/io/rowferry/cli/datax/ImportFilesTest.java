package io.rowferry.cli.datax;

import static io.rowferry.cli.datax.DataxJobs.READER;
import static io.rowferry.cli.datax.DataxJobs.WRITER;
import static io.rowferry.cli.datax.DataxJobs.has;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files an imported job reads and writes, and in what form. */
class ImportFilesTest {
    private DataxJobs jobs;

    @BeforeEach
    void start(@TempDir Path folder) {
        jobs = new DataxJobs(folder);
    }

    private static final String HDFS = "defaultFS: 'hdfs://nn:8020', fileType: 'text', ";

    private DataxJobs.Result reading(String plugin, String keys) {
        String server = switch (plugin) {
            case "ftp" -> "protocol: 'ftp', host: 'drop', ";
            case "oss" -> "endpoint: 'oss.example.com', bucket: 'b', ";
            default -> "";
        };
        return jobs.add("a", "{name: '" + plugin + "reader', parameter: {" + server + keys + "}}", WRITER, "")
                .imported();
    }

    private DataxJobs.Result writing(String plugin, String keys, String... options) {
        return jobs.add(
                        "a",
                        READER,
                        "{name: '" + plugin + "writer', parameter: {fileName: 'part', writeMode: 'overwrite', " + keys
                                + "}}",
                        "")
                .imported(options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            txtfile | path: '/a/b/c/*'                | c/**
            txtfile | path: '/a/b/c/*.csv'            | c/**/*.csv
            ftp     | path: '/a/b/c/*'                | c/**
            ftp     | path: '/a/b/c/*.csv'            | c/*.csv
            oss     | object: ['day/*']               | day/**
            oss     | object: ['*.gz']                | **/*.gz
            oss     | object: ['day/part__1']         | day/part__1
            oss     | path: '/day', fileFormat: 'orc' | day/**""")
    void aPathMatchesTheFilesThatDataxRead(String plugin, String keys, String expected) {
        assertThat(reading(plugin, keys).task().at("/source/path").asText()).isEqualTo(expected);
    }

    @Test
    void aPathMayBeAUrlWithinTheFileSystem() {
        DataxJobs.Result result = reading("hdfs", HDFS + "path: 'hdfs://nn:8020/user/hive/t'");
        has(result.connection(0), "root: /user/hive");
        has(result.task().path("source"), "path: t/**");
        assertThat(reading("hdfs", HDFS + "path: 'hdfs://other:8020/user/hive/t'")
                        .messages())
                .contains("not one within defaultFS");
    }

    @Test
    void aJobThatMayFindNoFileSkipsItsRun() {
        has(reading("hdfs", HDFS + "path: '/a/b', successOnNoFile: true").task().path("source"), "ifMissing: Skip");
        has(reading("oss", "object: 'x', successOnNoObject: true").task().path("source"), "ifMissing: Skip");
        assertThat(reading("oss", "object: 'x', successOnNoObject: false")
                        .task()
                        .path("source")
                        .has("ifMissing"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            nn:8020          | 'io.file.buffer.size': 1 | type: hdfs, host: nn, port: 8020
            cosn://lake-125/ | 'fs.cosn.impl': 'X', 'fs.cosn.userinfo.region': 'ap-beijing', 'fs.cosn.userinfo.secretKey': 'hunter$2' | type: cos, root: lake-125, region: ap-beijing, credentials: {secretName: cos-lake-125-login}
            s3a://lake       | 'fs.s3a.endpoint': 'minio:9000', 'fs.s3a.path.style.access': true, 'fs.s3a.secret.key': 'hunter2' | type: s3, endpoint: 'https://minio:9000', pathStyle: true
            s3a://lake       | 'fs.s3a.endpoint': 'minio', 'fs.s3a.connection.ssl.enabled': false | endpoint: 'http://minio', tls: {mode: Disable}""")
    void aFileSystemBecomesItsConnection(String fileSystem, String config, String expected) {
        DataxJobs.Result result = reading(
                "hdfs",
                "path: '/a/b', fileType: 'PAR', defaultFS: '" + fileSystem + "', hadoopConfig: {" + config + "}");
        has(result.connection(0), expected);
        has(result.task().at("/source/format"), "type: Parquet");
    }

    @Test
    void anUnknownKeyOfABucketOrAColumnIsNamed() {
        assertThat(writing(
                                "hdfs",
                                "path: '/a', fileType: 'orc', defaultFS: 's3a://lake', hadoopConfig: {'fs.s3a.encryption.key': 'hunter2'}, column: [{name: 'a', type: 'int', scale: 2}]")
                        .messages())
                .contains("fs.s3a.encryption.key may change", "column[0].scale may change");
    }

    @Test
    void aParameterStaysAVariableUnlessItHoldsFolders() {
        JsonNode task = writing(
                        "hdfs",
                        HDFS + "createPath: true, path: '/a/b/$sub/dt=${dt}/${system.biz.date}'",
                        "-Ddt=2026-03-08",
                        "-Dsub=x/y",
                        "-Dsystem.biz.date=1")
                .task();
        has(task.path("target"), "mode: Overwrite, path: 'x/y/dt=${dt}/${datax_system_biz_date}'");
        has(task, "variables: {dt: '2026-03-08', datax_system_biz_date: '1'}");
    }

    @Test
    void aHeaderTakesTheValuesOfItsParameters() {
        assertThat(writing("txtfile", "path: '/a/b', header: ['total_$year']", "-Dyear=2026")
                        .task()
                        .at("/columns/map/0/to")
                        .asText())
                .isEqualTo("total_2026");
    }

    @Test
    void hoursWithoutAHalfOfTheDayCountTo24() {
        DataxJobs.Result written = writing("txtfile", "path: '/a/b', dateFormat: \"dd.MM.yyyy hh'h'mm:ss\"");
        has(written.task().at("/target/format"), "dateFormat: \"dd.MM.yyyy HH'h'mm:ss\"");
        assertThat(written.yaml()).contains("wrote 15:00 as 03:00");
        has(
                reading("txtfile", "path: '/a/b', column: [{index: 0, format: 'd/M/yyyy hh:mm a'}]")
                        .task()
                        .at("/source/format"),
                "dateFormat: 'd/M/yyyy hh:mm a'");
    }

    @ParameterizedTest
    @CsvSource({"/cdo/day/datax, cdo/day", "datax, ''"})
    void anObjectIsAFolderAndAName(String object, String path) {
        String writer = "{name: 'osswriter', parameter: {endpoint: 'oss.example.com', bucket: 'b', accessId: 'i',"
                + " accessKey: 'hunter2', writeMode: 'truncate', maxFileSize: 100, object: '" + object + "'}}";
        DataxJobs.Result result = jobs.add("a", READER, writer, "").imported();
        has(result.task().path("target"), "fileName: datax, mode: Overwrite");
        assertThat(result.task().at("/target/path").asText()).isEqualTo(path);
        has(result.connection(1), "type: s3, root: b, access: ReadWrite");
    }

    @Test
    void anotherTextForNullIsPointedOut() {
        assertThat(writing("txtfile", "path: '/a/b'").yaml()).contains("the word null");
        assertThat(writing("txtfile", "path: '/a/b', nullFormat: ''").yaml())
                .contains("SyncTask")
                .doesNotContain("nullFormat");
        assertThat(reading("txtfile", "path: '/a/b'").yaml()).contains("DataX read \\N as text");
        assertThat(reading("oss", "path: '/a', fileFormat: 'orc', nullFormat: '-'")
                        .yaml())
                .contains("nullFormat is left out");
    }
}
