package io.rowferry.lake;

import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A PostgreSQL database that holds each test's source tables and the catalog, and Iceberg's own client to look with. */
abstract class WithLake {
    static final String USER = Database.USER;
    static final String PASSWORD = Database.PASSWORD;
    static final String PORT = System.getenv("ROWFERRY_TEST_PG_PORT");
    static final String DATABASE = "lake_" + UUID.randomUUID().toString().substring(0, 8);
    static final String URL = "jdbc:postgresql://127.0.0.1:" + PORT + "/" + DATABASE;
    static final String JDBC = "catalog: {type: Jdbc, uri: '" + URL + "'}, tls: {mode: Disable}";

    /** Reads through Hadoop, and so through none of Rowferry's code. */
    static JdbcCatalog catalog;

    @TempDir
    static Path warehouse;

    /** The name of this test's schema, and of its namespace. */
    final String home = "t" + UUID.randomUUID().toString().substring(0, 8);

    final Endpoint postgres = Endpoints.of(
            "type: postgresql, host: 127.0.0.1, port: " + PORT + ", database: " + DATABASE + ", tls: {mode: Disable}",
            USER,
            PASSWORD,
            null);

    @BeforeAll
    static void createDatabase() {
        Sql.script(URL.replace(DATABASE, "postgres"), "CREATE DATABASE " + DATABASE);
        catalog = new JdbcCatalog();
        catalog.setConf(new org.apache.hadoop.conf.Configuration());
        catalog.initialize(
                "theirs",
                Map.of("uri", URL, "warehouse", "file://" + warehouse, "jdbc.user", USER, "jdbc.password", PASSWORD));
        // Its one catalog is the one that a connection without a name takes.
        catalog.createTable(
                TableIdentifier.of("seed", "seed"), new Schema(NestedField.optional(1, "id", Types.LongType.get())));
    }

    @AfterAll
    static void dropDatabase() {
        catalog.close();
        Sql.script(URL.replace(DATABASE, "postgres"), "DROP DATABASE " + DATABASE + " WITH (FORCE)");
    }

    @BeforeEach
    void createSchema() {
        sql("CREATE SCHEMA " + home);
    }

    static Endpoint folder(Path root) {
        return Endpoints.folder(root);
    }

    static Endpoint lake(String spec, Endpoint storage) {
        return Endpoints.of("type: iceberg, storage: files, " + spec, USER, PASSWORD, storage);
    }

    Endpoint lake() {
        return lake(JDBC, folder(warehouse));
    }

    /** From the table t into the lake's table t. */
    Sync load(String target) {
        return load("table: t", target);
    }

    Sync load(String source, String target) {
        return Sync.of(postgres, "schema: " + home + ", " + source, lake(), "schema: " + home + ", table: t, " + target)
                .named("t" + Integer.toHexString((source + target).hashCode()));
    }

    /** From the lake's table t into the table back. */
    Sync read(String source, String target) {
        return Sync.of(
                lake(),
                "schema: " + home + ", table: t" + source,
                postgres,
                "schema: " + home + ", table: back, " + target);
    }

    List<String> sql(String script) {
        return Sql.script(URL + "?currentSchema=" + home, script);
    }

    TableIdentifier name() {
        return TableIdentifier.of(home, "t");
    }

    BaseTable table() {
        return (BaseTable) catalog.loadTable(name());
    }

    /** The lake's rows, sorted, as Iceberg's own reader gives them. */
    List<String> rows() {
        List<String> lines = new ArrayList<>();
        BaseTable table = table();
        IcebergGenerics.read(table)
                .build()
                .forEach(row -> lines.add(table.schema().columns().stream()
                        .map(field -> String.valueOf(row.getField(field.name())))
                        .collect(joining("|"))));
        lines.sort(null);
        return lines;
    }

    /** Asks DuckDB, to which {@code t} is the rows of the table's data files less those that its delete files name. */
    List<String> duckDb(String select) {
        List<String> data = new ArrayList<>();
        List<String> deletes = new ArrayList<>(List.of("SELECT '' AS file_path, -1 AS pos"));
        table().newScan().planFiles().forEach(task -> {
            data.add("'" + task.file().location().substring("file://".length()) + "'");
            task.deletes()
                    .forEach(file -> deletes.add(
                            "SELECT file_path, pos FROM '" + file.location().substring("file://".length()) + "'"));
        });
        return Sql.script(
                "jdbc:duckdb:;autoinstall_known_extensions=false",
                "WITH t AS (FROM read_parquet(" + data
                        + ", filename = true, file_row_number = true, hive_partitioning = false) ANTI JOIN ("
                        + String.join(" UNION ALL ", deletes)
                        + ") d ON d.file_path = 'file://' || filename AND d.pos = file_row_number) " + select);
    }

    /** The files below a folder of the warehouse whose names end so. */
    static List<Path> files(String folder, String ending) {
        try (Stream<Path> all =
                Files.exists(warehouse.resolve(folder)) ? Files.walk(warehouse.resolve(folder)) : Stream.of()) {
            return all.filter(file -> file.toString().endsWith(ending)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
