package io.rowferry.lake.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.contract.Results;
import io.rowferry.testkit.contract.StoredFiles;
import io.rowferry.testkit.contract.TargetUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;

/** A table in a folder, with its catalog in SQLite. Iceberg's own reader reads it, through Hadoop. */
final class IcebergTarget implements TargetUnderTest {
    private static final Configuration HADOOP = new Configuration();

    private final String catalog;
    private final StoredFiles files;
    private final Endpoint lake;

    IcebergTarget(Path parent) {
        Path warehouse = parent.resolve("warehouse");
        assertThat(warehouse.toFile().mkdir()).isTrue();
        catalog = "jdbc:sqlite:" + parent.resolve("catalog.db");
        files = new StoredFiles(warehouse);
        lake = Endpoints.of(
                "type: iceberg, storage: files, catalog: {type: Jdbc, uri: '" + catalog + "'}",
                null,
                null,
                Endpoints.folder(warehouse));
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.UPDATES;
    }

    @Override
    public Sync sync(Database from, String mode) {
        return Sync.of(from, () -> lake, "schema: n, table: t, mode: " + mode);
    }

    @Override
    public Sync back(Database to) {
        return Sync.of(
                lake, "schema: n, table: t", to.endpoint("to"), "schema: " + to.schema + ", table: t, mode: Overwrite");
    }

    private Optional<Table> table() {
        if (Sql.script(catalog, "SELECT name FROM sqlite_schema WHERE name = 'iceberg_tables'")
                .isEmpty()) {
            return Optional.empty();
        }
        return Sql.script(catalog, "SELECT metadata_location FROM iceberg_tables").stream()
                .findFirst()
                .map(location -> new BaseTable(new StaticTableOperations(location, new HadoopFileIO(HADOOP)), "t"));
    }

    @Override
    public List<Map<String, String>> read() {
        List<Map<String, String>> rows = new ArrayList<>();
        table().ifPresent(table -> {
            try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
                for (Record record : records) {
                    Map<String, String> row = new LinkedHashMap<>();
                    table.schema()
                            .columns()
                            .forEach(column -> row.put(column.name(), text(record.getField(column.name()))));
                    rows.add(row);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return rows;
    }

    private static String text(Object value) {
        return value instanceof ByteBuffer bytes
                ? Results.hex(ByteBuffers.toByteArray(bytes))
                : Objects.toString(value, null);
    }

    @Override
    public List<String> rejects() {
        return files.text("_rowferry/.*/rejects/.*").lines().toList();
    }

    @Override
    public String metadata() {
        return files.text("_rowferry/.*|.*\\.metadata\\.json");
    }

    @Override
    public long stateSize() {
        return files.text("_rowferry/.*/state/.*").length();
    }

    /** The data files that no version of the table has. */
    @Override
    public List<String> leftovers() {
        Set<String> used = new HashSet<>();
        table().ifPresent(table -> table.snapshots().forEach(snapshot -> {
            try (CloseableIterable<FileScanTask> tasks =
                    table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
                for (FileScanTask task : tasks) {
                    used.add(task.file().location());
                    task.deletes().forEach(file -> used.add(file.location()));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        return files.matching(".*\\.parquet").stream()
                .map(file -> "file://" + file)
                .filter(location -> !used.contains(location))
                .toList();
    }
}
