package io.rowferry.jdbc.source;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.LogFootprint;
import io.rowferry.api.run.LogReport;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.changelog.LogReading;
import io.rowferry.engine.connector.CaptureSpec;
import io.rowferry.engine.connector.ChangeLog;
import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.RunLogEntry;
import io.rowferry.engine.connector.RunLogWriter;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.connector.SourceActivity;
import io.rowferry.engine.connector.Split;
import io.rowferry.engine.connector.TriggerSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.increment.CursorStrategy;
import io.rowferry.engine.increment.IncrementalSource;
import io.rowferry.engine.increment.IncrementalStrategy;
import io.rowferry.engine.increment.LogStrategy;
import io.rowferry.engine.increment.PreviousRunState;
import io.rowferry.engine.increment.TriggerStrategy;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Structure;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.dialect.DatabaseCatalog;
import io.rowferry.jdbc.dialect.Errors;
import io.rowferry.jdbc.dialect.JdbcStore;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.metadata.MetadataTables;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A relational database as a source. */
public final class JdbcSource extends JdbcStore implements IncrementalSource, TriggerSource, RunLogWriter {
    private @Nullable JdbcReadSession current;
    private @Nullable LogReading logReading;

    public JdbcSource(Pool pool) {
        super(pool);
    }

    @Override
    public List<Listed> tables() {
        return dialect.catalog().tables(pool.main()).stream()
                .map(table -> MetadataTables.isOwn(table.name().name())
                        ? new Listed(table.name(), "Rowferry's own table")
                        : table)
                .toList();
    }

    @Override
    public Optional<String> grantToListAll(String schema) {
        return dialect.catalog().grantToListAll(pool.main(), schema);
    }

    @Override
    public Optional<String> grantToDescribeAll(TableName table) {
        return dialect.catalog().grantToDescribeAll(pool.main(), table);
    }

    @Override
    public Table describe(Scan scan) {
        Session session = pool.main();
        DatabaseCatalog catalog = dialect.catalog();
        Selects selects = new Selects(dialect, scan);
        Table table = scan.table() == null
                ? Table.derived(look("Reading " + scan, () -> catalog.describeQuery(session, selects.select("*"))))
                : catalog.describe(session, scan.table()).orElseThrow(() -> missing(scan));
        List<Column> columns = new ArrayList<>(table.columns());
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw new Failure(
                        Reason.INVALID_SQL,
                        "source.query has two columns named '" + column.name()
                                + "'. Give each a name of its own with AS.");
            }
        }
        if (!scan.expressions().isEmpty()) {
            String query = selects.named(scan.expressions().keySet());
            columns.addAll(look("Reading " + scan, () -> catalog.describeQuery(session, query)));
        }
        List<Column> typed = catalog.inspect(session, () -> selects.named(Column.names(columns)), columns);
        if (table.form() == Table.Form.DERIVED) {
            // A view may call a column NOT NULL that an outer join or a function leaves empty.
            typed = typed.stream()
                    .map(column -> new Column(column.name(), column.type(), true, column.filling(), column.collation()))
                    .toList();
        }
        // A key says nothing of the rows of the tables that inherit from this one.
        return scan.inheritors() == Scan.Inheritors.INCLUDED
                ? new Table(table.form(), typed, List.of(), List.of(), table.links(), table.indexed())
                : table.withColumns(typed);
    }

    @Override
    public Table infer(Scan scan, Table shape, Set<Column> untyped, boolean newTable) {
        TableName table = scan.table();
        return table == null
                ? shape
                : shape.withColumns(shape.columns().stream()
                        .map(column -> dialect.catalog()
                                .infer(
                                        pool.main(),
                                        "SELECT " + dialect.syntax().name(column.name()) + " FROM "
                                                + dialect.syntax().name(table),
                                        column))
                        .toList());
    }

    @Override
    public Optional<Structure> structure(TableName table, Table shape) {
        try {
            return dialect.definitions().structures().map(structures -> structures.read(pool.main(), shape, table));
        } catch (Failure failure) {
            throw Errors.blameSql(failure).during("Reading the structure of " + table);
        }
    }

    private Failure missing(Scan scan) {
        TableName table = requireNonNull(scan.table());
        if (dialect.catalog()
                .existing(pool.main(), table.schema(), List.of(table.name()))
                .contains(table.name())) {
            return new Failure(
                    Reason.SOURCE_MISSING,
                    "The source table " + scan + " in " + pool.endpoint()
                            + " shows no columns. It has none, or is a view whose tables are gone, or the login lacks SELECT on it. Mend that, or leave the table out.");
        }
        return new Failure(
                Reason.SOURCE_MISSING,
                "The source table " + scan + " does not exist in " + pool.endpoint()
                        + ", or the login may not see it. Check its spelling and case, source.schema, and that the login has SELECT on it.");
    }

    @Override
    public String explain(ReadPlan plan) {
        String query = new Selects(dialect, plan.scan()).rows(plan, Split.ALL);
        look("Reading " + plan.scan(), () -> {
            dialect.reading().probe(pool.main(), query);
            return true;
        });
        return "Reads by " + (plan.binary() ? "binary " : "")
                + dialect.reading().protocol() + ", with "
                + Splitting.choose(pool.main(), plan).why() + "."
                + (plan.scan().inheritors() == Scan.Inheritors.EXCLUDED
                        ? " The rows of the tables that inherit from it are left out; source.inherited: true reads them too."
                        : "");
    }

    @Override
    public ReadSession snapshot(List<ReadPlan> plans) {
        current = JdbcReadSession.open(pool, plans, null);
        return current;
    }

    @Override
    public Optional<ReadSession> join(ReadPlan plan, String snapshotName, List<Split> splits) {
        return Optional.of(JdbcReadSession.open(pool, List.of(plan), new JdbcReadSession.Given(snapshotName, splits)));
    }

    @Override
    public IncrementalStrategy strategy(ResolvedTask task, PreviousRunState past) {
        if (task.incremental().log() != null) {
            return new LogStrategy(logReading(task.run()), task, past);
        }
        if (task.incremental().triggers() != null) {
            return new TriggerStrategy(this, past);
        }
        return task.spec().readsIncrements() ? new CursorStrategy(this, past) : IncrementalStrategy.readingAll(past);
    }

    /** The store's connection is in one read session at a time. */
    @Override
    public void positions(
            ReadSession session,
            ReadPlan window,
            boolean descending,
            long skip,
            long limit,
            Consumer<String> positions) {
        requireNonNull(current).positions(window, descending, skip, limit, positions);
    }

    @Override
    public void log(String schema, RunLogEntry record) {
        new MetadataTables(pool, schema).logAlone(record);
    }

    @Override
    public SourceActivity activity(Scan scan) {
        return dialect.reading().activity(pool.main(), scan.table());
    }

    @Override
    public void checkCursor(TableName table, Column column) {
        dialect.reading().checkCursor(pool.main(), table, column);
    }

    @Override
    public boolean reissues(TableName table, Column column, long id) {
        Session session = pool.main();
        return dialect.reading().nextId(session, table, column).orElse(Long.MAX_VALUE) <= id
                && !session.hasRows(dialect.syntax().name(table) + " WHERE "
                        + dialect.syntax().name(column.name()) + " >= " + id);
    }

    @Override
    public String storageId(TableName table) {
        return dialect.catalog().storageId(pool.main(), table);
    }

    @Override
    public ChangeLog changeLog(CaptureSpec capture) {
        return new JdbcChangeLog(pool, dialect.reading().capturing().orElseThrow(), capture);
    }

    @Override
    public void removeTriggers(TriggerFootprint footprint) {
        JdbcChangeLog.remove(pool.main(), footprint);
    }

    /** A source serves one attempt, and all the tables of that attempt share one reading of the log. */
    private LogReading logReading(RunSpec run) {
        if (logReading == null) {
            logReading = new LogReading(dialect.reading().log().orElseThrow().open(pool, run), Clock.systemUTC());
        }
        return logReading;
    }

    @Override
    public void removeSlot(LogFootprint footprint) {
        dialect.reading().log().ifPresent(log -> log.remove(pool, footprint));
    }

    @Override
    public Optional<LogReport> finishLog(RunSpec run, boolean succeeded) {
        return dialect.reading().log().map(log -> logReading(run).finish(succeeded));
    }

    @Override
    public void close() {
        try {
            if (logReading != null) {
                logReading.close();
            }
        } finally {
            super.close();
        }
    }
}
