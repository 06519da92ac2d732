package io.rowferry.lake.load;

import io.rowferry.engine.failure.Background;
import io.rowferry.engine.row.Cell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;

/**
 * Writes and commits a tiny table in memory, while the run logs in and plans. The libraries of Parquet, Avro and Iceberg
 * take about half a second to load. Without this, the run would wait for that after its last row.
 */
public final class Rehearsal {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private Rehearsal() {}

    /** Starts it once in a process, and only if it can have a processor to itself. */
    public static void start() {
        if (Runtime.getRuntime().availableProcessors() > 1 && !STARTED.getAndSet(true)) {
            // Nobody waits for it. If the libraries cannot be loaded, the run fails in the same way, and reports that.
            var unused = new Background<>("rehearsal", Rehearsal::run);
        }
    }

    /** Returns how many rows the table has in the end. */
    static long run() {
        try (InMemoryCatalog catalog = new InMemoryCatalog()) {
            catalog.initialize("rehearsal", Map.of());
            catalog.createNamespace(Namespace.of("n"));
            BaseTable table = (BaseTable) catalog.createTable(
                    TableIdentifier.of("n", "t"),
                    new Schema(
                            Types.NestedField.required(1, "number", Types.LongType.get()),
                            Types.NestedField.optional(2, "text", Types.StringType.get())));
            String path = table.location() + "/data.parquet";
            DataWriter<Cell[]> writer = new DataWriter<>(
                    new CellAppender(table, table.io().newOutputFile(path)),
                    FileFormat.PARQUET,
                    path,
                    table.spec(),
                    null,
                    null);
            try (writer) {
                Cell one = new Cell();
                one.set("1");
                writer.write(new Cell[] {one, one});
            }
            table.newAppend().appendFile(writer.toDataFile()).commit();
            try (var files = CloseableIterable.transform(
                    table.newScan().planFiles(), task -> task.file().recordCount())) {
                return files.iterator().next();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
